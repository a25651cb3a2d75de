"""A call in text: turns are typed and read, and the record has no audio."""

import asyncio
import contextlib
from collections.abc import Callable
from typing import Self

from arena.agents import protocol as p
from arena.agents.link import Link
from arena.call.endings import Ending
from arena.call.pacing import LoopClock
from arena.call.session import CONNECT_SECONDS, Session
from arena.call.tool_runner import storable
from arena.record.writer import Recorder
from arena.tools.backend import Backend

# A hosted agent may say "Let me look", fall silent, and only then call its tool.
SETTLE_SECONDS = 1.5
_BRIEF_SECONDS = 10
_POLL_SECONDS = 0.01


class TypedLine(Session):
    """The call lasts for an `async with` block, after which `ending` and `detail` are set."""

    def __init__(
        self, link: Link, backend: Backend, recorder: Recorder, patience: float, settle: float
    ) -> None:
        super().__init__(link, backend, recorder, LoopClock())
        self.timed_out = False
        self._patience, self._settle = patience, settle
        self._turn: dict[str, str] = {}
        self._said_before_tool: dict[str, str] = {}
        self._parts: set[str] = set()
        self._turn_bytes = 0
        self._has_finished_speaking = False
        self._began = self._active_at = self._clock.time()

    async def __aenter__(self) -> Self:
        self._open()
        if not await self._wait_until(lambda: self.ready_at is not None, CONNECT_SECONDS):
            self.end(Ending.AGENT_NOT_READY, "The agent was not ready in time.")
        if not self._ending:
            self._start()
        return self

    async def __aexit__(self, *_: object) -> None:
        self.end(Ending.AGENT_SILENT if self.timed_out else Ending.HUNG_UP)
        await self._close()
        self._advance_record()
        assert self._ending
        self.ending, self.detail = await self._record_ending(*self._ending)

    async def say(self, text: str) -> None:
        self._advance_record()
        super()._handle(p.Transcript("caller", str(self._recorder.events), text))
        self._has_finished_speaking = False
        self._agent.send(p.CallerText(text))

    async def listen(self, briefly: bool = False) -> str | None:
        patience = min(self._patience, _BRIEF_SECONDS) if briefly else self._patience
        await self._wait_until(lambda: self._agent_hangs_up or self._is_turn_over(), patience)
        if self._agent_hangs_up:
            self.end(Ending.AGENT_HUNG_UP)
        if self._ending:
            return None
        self.timed_out |= not (self._has_finished_speaking or briefly)
        heard = " ".join(self._turn.values())
        self._turn, self._turn_bytes = {}, 0
        return heard

    async def _wait_until(self, condition: Callable[[], bool], seconds: float) -> bool:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not (self._ending or condition()):
                    await asyncio.sleep(_POLL_SECONDS)
        return condition()

    def _is_turn_over(self) -> bool:
        if self.tools.unanswered:
            self._active_at = self._clock.time()
            return False
        return self._has_finished_speaking and self._clock.time() - self._active_at >= self._settle

    def _advance_record(self) -> None:
        """Set the record's time, which no audio moves here, so that events keep their order."""
        self._active_at = self._clock.time()
        if not self.tools.unanswered:  # A tool call is recorded later than it was asked for.
            elapsed = round((self._active_at - self._began) * p.RELAY_RATE)
            self._recorder.samples = max(elapsed, self._recorder.samples + 1)

    def _handle(self, event: p.FromAgent) -> None:
        self._advance_record()
        match event:
            case p.Transcript(speaker="agent"):
                self._read(event.item, storable(event.text))
            case p.Transcript():
                pass  # What the caller typed is in the record already.
            case p.AgentAudio() if event.pcm:
                self._has_finished_speaking = False
                self._turn_bytes += len(event.pcm)
                self._limit_speech(self._turn_bytes / 2 / p.RELAY_RATE)
            case p.AudioEnd():
                self._has_finished_speaking = True
                self._agent.send(p.Played(event.item, 0, interrupted=False))
            case p.ToolCall():
                self._has_finished_speaking = False
                self._said_before_tool = dict(self._turn)
                super()._handle(event)
            case _:
                super()._handle(event)

    def _read(self, item: str, text: str) -> None:
        """Record the agent's words. An item that goes on after a tool call is split there."""
        self._turn[item] = text
        part = f"{item}.{self.tools.calls}"
        new_words = text.removeprefix(self._said_before_tool.get(item, "")).strip()
        super()._handle(p.Transcript("agent", part, new_words))
        if part not in self._parts:  # Without this event, a timeline shows the words as cut off.
            self._parts.add(part)
            self._recorder.event("playback_ended", item=part, milliseconds=0, interrupted=False)
