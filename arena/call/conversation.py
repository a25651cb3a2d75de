"""The loop of one call: it moves audio both ways, runs tools, and records all of it."""

import asyncio
import json
import logging
from collections.abc import Coroutine
from dataclasses import asdict, dataclass
from typing import Any, Protocol

from arena.agents import protocol as p
from arena.agents.link import Link, PushingLink
from arena.call.endings import Ending
from arena.call.frames import FRAME_SAMPLES, FRAME_SECONDS, SILENCE, has_sound
from arena.call.pacing import Clock, LoopClock, Metronome, OwnMetronome
from arena.call.playback import Playback
from arena.record.writer import Recorder
from arena.tools.backend import Backend, ToolOutcome

log = logging.getLogger(__name__)

CONNECT_SECONDS = 15
SYNC_SECONDS = 0.5
# An agent hears silence until it begins its greeting, or for this long. An early "Hello?" would
# make some agents start again, and not others.
GREETING_WAIT_SECONDS = 3
PAUSE_SECONDS = 0.7
_SOUND_SECONDS = 0.1
# A caller has tried the call after this much sound, or after waiting in vain for a greeting or
# for an answer.
TRIED_SPEECH_SECONDS = 1
TRIED_WAIT_SECONDS = 10
ANSWER_SECONDS = 4
# Past these, an agent is taken to be in a loop.
MAX_TOOL_CALLS = 100
MAX_QUEUED_SECONDS = 300
MAX_EVENTS = 50_000
MAX_TEXT = 20_000
MAX_BRACKETS = 100

ENDING_OF_FAULT = {
    "agent": Ending.AGENT_FAILED,
    "provider": Ending.PROVIDER_OUTAGE,
    "arena": Ending.SERVER_FAULT,
}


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
        metronome: Metronome | None = None,
    ) -> None:
        self._transport, self._agent, self._backend = transport, agent, backend
        self._recorder, self._time_limit = recorder, time_limit
        self._clock = clock or LoopClock()
        self._metronome = metronome or OwnMetronome(self._clock)
        self._playback = Playback(self._on_playback_start, self._on_playback_end)
        self._ending: tuple[Ending, str] | None = None
        self._ready = self._started = self._agent_hangs_up = self._muted = False
        self._caller_sound = self._late_frames = 0
        self._seconds = self._worst_lateness = 0.0
        self._tool_calls = 0
        self._helpers: list[asyncio.Task[None]] = []
        self._listening = False
        self._caller_sounded_at = self._agent_sounded_at = float("-inf")

    def end(self, ending: Ending, detail: str = "") -> None:
        """The first cause stands."""
        self._ending = self._ending or (ending, detail)

    def statistics(self) -> dict[str, int]:
        return self._transport.statistics() | {
            "frames": self._recorder.samples // FRAME_SAMPLES,
            "speech_frames": self._caller_sound,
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
        await self._guarded(self._hold_call())
        for helper in self._helpers:
            helper.cancel()
        await asyncio.gather(*self._helpers, return_exceptions=True)
        self._playback.stop()
        outcome = self._outcome()
        relay = self.statistics()
        self._recorder.event("ended", ending=outcome.ending, detail=outcome.detail, relay=relay)
        try:
            await self._recorder.sync(last=True)
        except OSError as error:
            return Outcome(Ending.SERVER_FAULT, f"The record is cut short: {error}", self._seconds)
        return outcome

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        self._helpers.append(helper := asyncio.create_task(self._guarded(work)))
        helper.add_done_callback(lambda _: work.close())  # It may be cancelled before it begins.

    async def _guarded(self, work: Coroutine[Any, Any, None]) -> None:
        try:
            await work
        except Exception as error:
            self._fail(error)

    def _fail(self, error: Exception) -> None:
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
            if (lateness := self._clock.time() - self._metronome.due) > self._worst_lateness:
                self._worst_lateness = lateness
            self._late_frames += lateness > FRAME_SECONDS
            self._look_for_ending()
            await self._metronome.tick()

    async def _wait_for_both(self) -> None:
        deadline = self._clock.time() + CONNECT_SECONDS
        while not self._ending and not (self._ready and self._transport.connected):
            if self._transport.ending:
                self.end(self._transport.ending)
            elif self._clock.time() > deadline and self._ready:
                self.end(Ending.NOT_CONNECTED, "The browser did not connect in time.")
            elif self._clock.time() > deadline:
                self.end(Ending.PROVIDER_OUTAGE, "The agent was not ready in time.")
            elif self._transport.connected:
                self._transport.hear()  # Or it would be a backlog that delays the whole call.
            await self._metronome.tick()

    def _hear_frame(self) -> bytes:
        heard = self._transport.hear()
        if not self._listening and self._seconds >= GREETING_WAIT_SECONDS:
            self._listen()
        self._agent.send(p.CallerAudio(heard if self._listening else SILENCE))
        self._follow_caller(heard)
        return heard

    def _play_frame(self, heard: bytes) -> None:
        played = self._playback.next_frame()
        self._transport.play(played)
        self._recorder.audio(heard, played)
        self._seconds = self._recorder.samples / p.RELAY_RATE
        # Once in each tenth of a second is enough to tell whether the caller had an answer.
        if self._seconds - self._agent_sounded_at > _SOUND_SECONDS and has_sound(played):
            self._agent_sounded_at = self._seconds
        if self._transport.muted != self._muted:
            self._muted = self._transport.muted
            self._recorder.event("mute", muted=self._muted)

    def _listen(self) -> None:
        self._listening = True
        self._recorder.event("listening")

    def _follow_caller(self, heard: bytes) -> None:
        if has_sound(heard):
            if self._seconds - self._caller_sounded_at > PAUSE_SECONDS:
                self._recorder.event("caller_began")
            self._caller_sound += 1
            self._caller_sounded_at = self._seconds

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
        by_caller = ending in (Ending.HUNG_UP, Ending.LEFT, Ending.TIME_LIMIT)
        if not self._started and (by_caller or ending == Ending.NETWORK_LOST):
            ending = Ending.NOT_CONNECTED
        elif by_caller and not self._was_tried():
            ending = Ending.NOT_HEARD
        return Outcome(ending, detail, self._seconds)

    def _was_tried(self) -> bool:
        spoke = self._caller_sound * FRAME_SECONDS >= TRIED_SPEECH_SECONDS
        waited_in_vain = self._agent_sounded_at < 0 and self._seconds >= TRIED_WAIT_SECONDS
        unanswered = (
            self._agent_sounded_at < self._caller_sounded_at < self._seconds - ANSWER_SECONDS
        )
        return spoke or waited_in_vain or unanswered or self._tool_calls > 0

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
            self._fail(error)
        if self._recorder.events > MAX_EVENTS:
            self.end(Ending.AGENT_FAILED, f"The agent sent over {MAX_EVENTS} events.")

    def _handle(self, event: p.FromAgent) -> None:
        match event:
            case p.AgentAudio():
                self._playback.add(event.item, event.pcm)
                if self._playback.queued_seconds > MAX_QUEUED_SECONDS:
                    self.end(Ending.AGENT_FAILED, "The agent would not stop talking.")
            case p.AudioEnd():
                self._playback.end(event.item)
            case p.Interrupted():
                self._recorder.event("interrupted")
                self._playback.stop()
            case p.ToolCall():
                self._run_tool(event)
            case p.Ready():
                self._ready = True
                self._recorder.event("ready", model=event.model)
            case p.Transcript():
                self._recorder.event(
                    "transcript", **asdict(event) | {"text": event.text[:MAX_TEXT]}
                )
            case p.ToolCancelled():
                self._recorder.event("tool_cancelled", call_id=event.call_id)
                for call_id in self._backend.withdraw(event.call_id) if self._backend else ():
                    self._recorder.event("tool_undone", call_id=call_id)
            case p.Usage():
                self._recorder.event("usage", amounts=event.amounts)
            case p.Note():
                self._recorder.event("note", text=event.text[:MAX_TEXT])
            case p.HangUp() if self._ready:
                self._agent_hangs_up = True
            case p.HangUp():
                self.end(Ending.PROVIDER_OUTAGE, "The agent left before it was ready.")
            case p.Failure():
                self.end(ENDING_OF_FAULT[event.fault], event.message[:MAX_TEXT])

    def _run_tool(self, call: p.ToolCall) -> None:
        assert self._backend
        self._tool_calls += 1
        if self._tool_calls > MAX_TOOL_CALLS:
            self.end(Ending.AGENT_FAILED, f"The agent made over {MAX_TOOL_CALLS} tool calls.")
            return
        outcome = self._backend.call(call.name[:MAX_TEXT], bounded(call.arguments), call.call_id)
        self._recorder.event("tool", call_id=call.call_id, outcome=outcome.model_dump())
        self._spawn(self._answer_tool(call.call_id, outcome))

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


def bounded(arguments: Any) -> Any:
    """Arguments that are too large, or no true JSON, become text, which the back end refuses."""
    text = json.dumps(arguments, ensure_ascii=False)
    if len(text) > MAX_TEXT or text.count("[") + text.count("{") > MAX_BRACKETS:
        return text[:MAX_TEXT]
    return json.loads(text.encode(errors="replace"), parse_constant=str)
