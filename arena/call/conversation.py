"""The loop of one call: it moves audio both ways, runs tools, and records all of it."""

import asyncio
import logging
from collections.abc import Coroutine
from dataclasses import asdict, dataclass
from typing import Any, Protocol

from arena.agents import protocol as p
from arena.agents.link import Link, PushingLink
from arena.call.endings import Ending, ending_of_fault
from arena.call.exchange import ANSWER_SECONDS, Exchange
from arena.call.frames import FRAME_SAMPLES, FRAME_SECONDS, SILENCE
from arena.call.pacing import Clock, LoopClock, OwnTicker, Ticker
from arena.call.playback import Playback
from arena.call.tool_runner import MAX_TEXT, ToolRunner
from arena.record.writer import Recorder
from arena.tools.backend import Backend, ToolOutcome

log = logging.getLogger(__name__)

CONNECT_SECONDS = 15
SYNC_SECONDS = 0.5
# An agent hears silence until it begins its greeting, or for this long. An early "Hello?" would
# make some agents start again, and not others.
GREETING_WAIT_SECONDS = 3
# Past these, an agent is taken to be in a loop.
MAX_TOOL_CALLS = 100
MAX_QUEUED_SECONDS = 300
MAX_EVENTS = 50_000

_BY_CALLER = (Ending.HUNG_UP, Ending.LEFT)


class Transport(Protocol):
    """The caller's side of a call."""

    muted: bool

    @property
    def connected(self) -> bool: ...

    @property
    def ending(self) -> Ending | None: ...

    def hear(self) -> bytes:
        """The caller's next frame, with any gap concealed."""

    def play(self, frame: bytes) -> None: ...

    def announce_start(self) -> None: ...

    def statistics(self) -> dict[str, int]: ...


@dataclass(frozen=True)
class Outcome:
    ending: Ending
    detail: str
    seconds: float


class Conversation:
    def __init__(
        self,
        transport: Transport,
        agent: Link,
        backend: Backend | None,
        recorder: Recorder,
        time_limit: float,
        clock: Clock | None = None,
        ticker: Ticker | None = None,
    ) -> None:
        self._transport, self._agent = transport, agent
        self._recorder, self._time_limit = recorder, time_limit
        self._clock = clock or LoopClock()
        self._ticker = ticker or OwnTicker(self._clock)
        self._playback = Playback(self._on_playback_start, self._on_playback_end)
        self._ending: tuple[Ending, str] | None = None
        self._ready = self._started = self._agent_hangs_up = self._muted = False
        self._late_frames = 0
        self._seconds = self._worst_lateness = 0.0
        self._tools = ToolRunner(backend, recorder, self._on_tool_outcome)
        self._helpers: list[asyncio.Task[None]] = []
        self._listening = False
        self._exchange = Exchange()

    def end(self, ending: Ending, detail: str = "") -> None:
        """The first cause stands."""
        self._ending = self._ending or (ending, detail)

    def statistics(self) -> dict[str, int]:
        return self._transport.statistics() | {
            "frames": self._recorder.samples // FRAME_SAMPLES,
            "speech_frames": self._exchange.speech_frames,
            "late_frames": self._late_frames,
            "worst_lateness_ms": round(1000 * self._worst_lateness),
            "starved_frames": self._playback.starved_frames,
        }

    async def run(self) -> Outcome:
        if isinstance(self._agent, PushingLink):
            self._agent.push_to(self._take)
        else:
            self._spawn(self._follow_agent())
        if self._recorder.keeps_a_record:
            self._spawn(self._keep_synced())
        tools = self._spawn(self._tools.run())
        await self._guarded(self._hold_call())
        self._tools.close()
        await tools
        for helper in self._helpers:
            helper.cancel()
        await asyncio.gather(*self._helpers, return_exceptions=True)
        outcome = self._outcome()
        self._playback.stop()
        relay = self.statistics()
        self._recorder.event("ended", ending=outcome.ending, detail=outcome.detail, relay=relay)
        try:
            await self._recorder.sync(last=True)
        except OSError as error:
            return Outcome(Ending.SERVER_FAULT, f"The record is cut short: {error}", self._seconds)
        return outcome

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        self._helpers.append(helper := asyncio.create_task(self._guarded(work)))
        helper.add_done_callback(lambda _: work.close())  # It may be cancelled before it begins.
        return helper

    async def _guarded(self, work: Coroutine[Any, Any, None]) -> None:
        try:
            await work
        except Exception as error:
            log.error("A call failed", exc_info=error)
            self.end(Ending.SERVER_FAULT, f"{type(error).__name__}: {error}")

    async def _hold_call(self) -> None:
        await self._wait_for_both()
        if self._ending:
            return
        self._started = True
        self._recorder.event("started")
        self._transport.announce_start()
        self._agent.send(p.Start())
        while not self._ending:
            heard = self._hear_frame()
            if not isinstance(self._agent, PushingLink):
                # Two turns of the loop let an agent that answers at once make this frame.
                await asyncio.sleep(0)
                await asyncio.sleep(0)
            self._play_frame(heard)
            if (lateness := self._clock.time() - self._ticker.due) > self._worst_lateness:
                self._worst_lateness = lateness
            self._late_frames += lateness > FRAME_SECONDS
            self._look_for_ending()
            await self._ticker.tick()

    async def _wait_for_both(self) -> None:
        began = self._clock.time()
        while not self._ending and not (self._ready and self._transport.connected):
            waited = self._clock.time() - began
            if self._transport.ending in _BY_CALLER and not self._ready and waited > ANSWER_SECONDS:
                self.end(Ending.AGENT_NOT_READY, "The caller gave up before the agent was ready.")
            elif self._transport.ending:
                self.end(self._transport.ending)
            elif waited > CONNECT_SECONDS and self._ready:
                self.end(Ending.NOT_CONNECTED, "The browser did not connect in time.")
            elif waited > CONNECT_SECONDS:
                self.end(Ending.AGENT_NOT_READY, "The agent was not ready in time.")
            elif self._transport.connected:
                self._transport.hear()  # Or it would be a backlog that delays the whole call.
            await self._ticker.tick()

    def _hear_frame(self) -> bytes:
        heard = self._transport.hear()
        if not self._listening and self._seconds >= GREETING_WAIT_SECONDS:
            self._listen()
        self._agent.send(p.CallerAudio(heard if self._listening else SILENCE))
        if self._exchange.follow_caller(heard, self._seconds):
            self._recorder.event("caller_began")
        return heard

    def _play_frame(self, heard: bytes) -> None:
        played = self._playback.next_frame()
        self._transport.play(played)
        self._recorder.audio(heard, played)
        self._seconds = self._recorder.samples / p.RELAY_RATE
        self._exchange.follow_agent(played, self._seconds)
        if self._transport.muted != self._muted:
            self._muted = self._transport.muted
            self._recorder.event("mute", muted=self._muted)

    def _listen(self) -> None:
        self._listening = True
        self._recorder.event("listening")

    def _look_for_ending(self) -> None:
        if ending := self._transport.ending:
            self.end(ending)
        elif self._seconds >= self._time_limit:
            self.end(Ending.TIME_LIMIT)
        elif self._agent_hangs_up and self._playback.queued_seconds < FRAME_SECONDS:
            self.end(Ending.AGENT_HUNG_UP)

    def _outcome(self) -> Outcome:
        assert self._ending
        ending, detail = self._ending
        if not self._started:
            if ending in (*_BY_CALLER, Ending.NETWORK_LOST):
                ending = Ending.NOT_CONNECTED
        elif ending in _BY_CALLER and self._is_agent_silent():
            ending = Ending.AGENT_SILENT
        elif ending in (*_BY_CALLER, Ending.TIME_LIMIT) and not self._was_tried():
            ending = Ending.NOT_HEARD
        return Outcome(ending, detail, self._seconds)

    def _is_agent_silent(self) -> bool:
        stalled = self._playback.stalled_seconds >= ANSWER_SECONDS
        return stalled or self._exchange.caller_waits_in_vain

    def _was_tried(self) -> bool:
        return self._exchange.caller_spoke or self._tools.calls > 0 or self._is_agent_silent()

    async def _keep_synced(self) -> None:
        while True:
            await self._recorder.sync()
            await self._clock.sleep(SYNC_SECONDS)

    async def _follow_agent(self) -> None:
        while not self._ending:
            self._take(await self._agent.receive())

    def _take(self, event: p.FromAgent) -> None:
        if self._ending:
            return
        try:
            self._handle(event)
        except Exception as error:  # It must not reach a link that other calls share.
            cause = f"{type(error).__name__}: {error}"[:MAX_TEXT]
            self._break("agent", f"The agent sent a malformed event. {cause}")
        if self._recorder.events > MAX_EVENTS:
            self._break("agent", f"The agent sent over {MAX_EVENTS} events.")

    def _handle(self, event: p.FromAgent) -> None:
        match event:
            case p.AgentAudio():
                self._playback.add(event.item, event.pcm)
                if self._playback.queued_seconds > MAX_QUEUED_SECONDS:
                    self._break("agent", "The agent would not stop talking.")
            case p.AudioEnd():
                self._playback.end(event.item)
            case p.Interrupted():
                self._recorder.event("interrupted")
                self._playback.stop()
            case p.ToolCall() if self._tools.calls >= MAX_TOOL_CALLS:
                self._break("agent", f"The agent made over {MAX_TOOL_CALLS} tool calls.")
            case p.ToolCall() | p.ToolCancelled():
                self._tools.add(event)
            case p.Ready():
                self._ready = True
                self._recorder.event("ready", model=event.model)
            case p.Transcript():
                self._recorder.event(
                    "transcript", **asdict(event) | {"text": event.text[:MAX_TEXT]}
                )
            case p.Usage():
                self._recorder.event("usage", amounts=event.amounts)
            case p.Note():
                self._recorder.event("note", text=event.text[:MAX_TEXT])
            case p.HangUp() if self._ready:
                self._agent_hangs_up = True
            case p.HangUp():
                self._break("agent", "The agent left before it was ready.")
            case p.Failure():
                self._break(event.fault, event.message[:MAX_TEXT])

    def _break(self, fault: p.Fault, detail: str) -> None:
        self.end(ending_of_fault(fault, self._started), detail)

    def _on_tool_outcome(self, call_id: str, outcome: ToolOutcome) -> None:
        if not self._ending:
            self._spawn(self._answer_tool(call_id, outcome))

    async def _answer_tool(self, call_id: str, outcome: ToolOutcome) -> None:
        # No agent may learn of an effect that a crash could still take out of the record.
        await self._recorder.sync()
        await self._clock.sleep(outcome.delay_seconds)
        self._agent.send(p.ToolResult(call_id, outcome.result))

    def _on_playback_start(self, item: str) -> None:
        self._recorder.event("playback_started", item=item)
        if not self._listening:
            self._listen()

    def _on_playback_end(self, played: p.Played) -> None:
        self._recorder.event("playback_ended", **asdict(played))
        self._agent.send(played)
