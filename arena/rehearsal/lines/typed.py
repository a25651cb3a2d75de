"""A call in text: the agent runs in this process, with a fresh back end and no audio."""

import asyncio
import json
from collections import Counter
from typing import Literal

from arena.agents import protocol as p
from arena.agents.link import Link
from arena.call import conversation as rules
from arena.call.endings import Ending, ending_of_fault
from arena.call.tool_runner import MAX_TEXT, bounded
from arena.record.timeline import TimelineEntry
from arena.tools.backend import Backend, ToolOutcome

# A hosted agent may say "Let me look", fall silent, and only then call its tool.
SETTLE_SECONDS = 1.5
_BRIEF_SECONDS = 10


def _storable(text: str) -> str:
    """Half a surrogate pair, which providers do send, has no UTF-8."""
    return text[:MAX_TEXT].encode(errors="replace").decode()


class TypedLine:
    def __init__(self, link: Link, backend: Backend, patience: float, settle: float) -> None:
        self.ending: tuple[Ending, str] | None = None
        self.timed_out = False
        self.usage: Counter[str] = Counter()
        self._link, self._backend = link, backend
        self._patience, self._settle = patience, settle
        self._moments: dict[object, TimelineEntry] = {}
        self._calls: list[tuple[str, ToolOutcome]] = []
        self._turn: dict[str, str] = {}
        self._is_over = self._has_begun = False
        self._said_before: dict[str, str] = {}
        self._events = 0
        self._began = asyncio.get_running_loop().time()

    @property
    def timeline(self) -> list[TimelineEntry]:
        return list(self._moments.values())

    @property
    def outcomes(self) -> list[ToolOutcome]:
        return [outcome for _, outcome in self._calls]

    @property
    def seconds(self) -> float:
        return asyncio.get_running_loop().time() - self._began

    async def say(self, text: str) -> None:
        self._log("caller", text)
        self._link.send(p.CallerText(text))

    async def listen(self, briefly: bool = False) -> str | None:
        self._turn, self._is_over = {}, False
        deadline = self.seconds + (
            min(self._patience, _BRIEF_SECONDS) if briefly else self._patience
        )
        while not self.ending:
            try:
                async with asyncio.timeout(
                    self._settle if self._is_over else deadline - self.seconds
                ):
                    self._take(await self._link.receive())
            except TimeoutError:
                self.timed_out |= not (self._is_over or briefly)
                return " ".join(self._turn.values())
        return None

    def _take(self, event: p.FromAgent) -> None:
        self._events += 1
        if self._events > rules.MAX_EVENTS or len(self._calls) > rules.MAX_TOOL_CALLS:
            self._break("agent", "The agent is in a loop.")
            return
        match event:
            case p.Ready():
                self._has_begun = True
                self._link.send(p.Start())
            case p.Transcript(speaker="agent"):
                self._turn[event.item] = _storable(event.text)
                self._log("agent", self._turn[event.item], key=event.item)
            case p.AgentAudio() if event.pcm:
                self._is_over = False
            case p.AudioEnd():
                self._is_over = True
                self._link.send(p.Played(event.item, 0, interrupted=False))
            case p.ToolCall():
                self._is_over = False
                self._run_tool(event)
            case p.ToolCancelled():
                undone = self._backend.withdraw(event.call_id)
                self._calls = [call for call in self._calls if call[0] not in undone]
            case p.Usage():
                self.usage.update(event.amounts)
            case p.Note():
                self._log("note", _storable(event.text))
            case p.HangUp() if self._has_begun:
                self.ending = (Ending.AGENT_HUNG_UP, "")
            case p.HangUp():
                self._break("agent", "The agent left before it was ready.")
            case p.Failure():
                self._break(event.fault, _storable(event.message))

    def _break(self, fault: p.Fault, detail: str) -> None:
        self.ending = (ending_of_fault(fault, self._has_begun), detail)
        self._log("note", detail)

    def _run_tool(self, call: p.ToolCall) -> None:
        outcome = self._backend.call(_storable(call.name), bounded(call.arguments), call.call_id)
        self._calls.append((call.call_id, outcome))
        # What the agent goes on to say belongs after the call, even if it is the same item.
        self._moments = dict(enumerate(self._moments.values()))
        self._said_before = dict(self._turn)
        arguments, result = (json.dumps(v) for v in (outcome.arguments, outcome.result))
        self._moments[object()] = TimelineEntry(
            "tool", self.seconds, outcome.tool, False, arguments, result, bool(outcome.refusal)
        )
        self._link.send(p.ToolResult(call.call_id, outcome.result))

    def _log(self, kind: Literal["caller", "agent", "note"], text: str, key: str = "") -> None:
        text = text.removeprefix(self._said_before.get(key, "")).strip()
        self._moments[key or object()] = TimelineEntry(kind, self.seconds, text)
