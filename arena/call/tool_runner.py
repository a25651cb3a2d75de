"""Runs one call's tools in the order asked, away from the loop that paces everybody's audio."""

import asyncio
import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from arena.agents import protocol as p
from arena.record.writer import Recorder
from arena.tools.backend import Backend, ToolOutcome

MAX_TEXT = 20_000
MAX_BRACKETS = 100

# Apart from the loop's own threads, so that no tool waits behind a slow database.
_THREADS = ThreadPoolExecutor(4, "tools")


class ToolRunner:
    def __init__(
        self,
        backend: Backend | None,
        recorder: Recorder,
        on_outcome: Callable[[str, ToolOutcome], None],
    ) -> None:
        self.calls = 0
        self._backend, self._recorder, self._on_outcome = backend, recorder, on_outcome
        self._waiting: asyncio.Queue[p.ToolCall | p.ToolCancelled | None] = asyncio.Queue()

    def add(self, event: p.ToolCall | p.ToolCancelled) -> None:
        """Raises if the event is malformed, so that it is not taken for the back end's fault."""
        if not isinstance(event.call_id, str | int):
            raise TypeError("a tool call's id should be text")
        if isinstance(event, p.ToolCall):
            self.calls += 1
            event = p.ToolCall(event.call_id, str(event.name)[:MAX_TEXT], bounded(event.arguments))
        self._waiting.put_nowait(event)

    def close(self) -> None:
        """What was asked for is still done, or an agent could take a write back by dropping."""
        self._waiting.put_nowait(None)

    async def run(self) -> None:
        while event := await self._waiting.get():
            if isinstance(event, p.ToolCall):
                await self._call(event)
            else:
                self._withdraw(event.call_id)

    async def _call(self, call: p.ToolCall) -> None:
        def work() -> tuple[ToolOutcome, dict[str, Any]]:
            assert self._backend
            outcome = self._backend.call(call.name, call.arguments, call.call_id)
            return outcome, outcome.model_dump()

        outcome, logged = await asyncio.get_running_loop().run_in_executor(_THREADS, work)
        self._recorder.event("tool", call_id=call.call_id, outcome=logged)
        self._on_outcome(call.call_id, outcome)

    def _withdraw(self, call_id: str) -> None:
        self._recorder.event("tool_cancelled", call_id=call_id)
        for undone in self._backend.withdraw(call_id) if self._backend else ():
            self._recorder.event("tool_undone", call_id=undone)


def bounded(arguments: Any) -> Any:
    """Arguments that are too large, or no true JSON, become text, which the back end refuses."""
    text = json.dumps(arguments, ensure_ascii=False)
    if len(text) > MAX_TEXT or text.count("[") + text.count("{") > MAX_BRACKETS:
        return text[:MAX_TEXT]
    return json.loads(text.encode(errors="replace"), parse_constant=str)
