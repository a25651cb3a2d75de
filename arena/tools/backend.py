"""Runs a scenario's tools against a fresh copy of its state."""

from functools import cached_property
from typing import Any

from pydantic import BaseModel

from arena.catalog.references import fill
from arena.catalog.scenarios.scenario import Scenario
from arena.catalog.tool_schemas.arguments import normalise_arguments
from arena.tools.rows import Row, Rows
from arena.tools.steps import Effect, Refusal, Run


class ToolOutcome(BaseModel, frozen=True):
    tool: str
    arguments: Any
    normalised: dict[str, Any] | None = None
    refusal: str | None = None
    result: dict[str, Any]
    effects: tuple[Effect, ...] = ()
    delay_seconds: float = 0


class Backend:
    def __init__(self, scenario: Scenario, variant: str) -> None:
        self._schema = scenario.tool_schema
        self._locale = scenario.locale
        self._first_state = scenario.variants[variant].state
        self._has_failed: set[str] = set()
        self._before_writes: list[tuple[str, dict[str, Rows]]] = []
        self._withdrawn: set[str] = set()

    @cached_property
    def _tables(self) -> dict[str, Rows]:
        """Filled on first use, since a back end is made on the loop that paces audio."""
        declared = self._schema.tables if self._schema else {}
        tables = {name: Rows(table) for name, table in declared.items()}
        for name, rows in self._first_state.items():
            for row in rows:
                tables[name].add(row)
        return tables

    @property
    def state(self) -> dict[str, list[Row]]:
        return {name: list(table.rows.values()) for name, table in self._tables.items()}

    def call(self, name: str, arguments: Any, call_id: str = "") -> ToolOutcome:
        """A refused call changes nothing, even if it was refused at a later step."""
        tool = self._schema.tool(name) if self._schema else None
        known: dict[str, Any] = {"tool": name, "arguments": arguments}
        try:
            if tool is None:
                raise Refusal(f"there is no tool named {name[:80]!r}")
            try:
                names = normalise_arguments(tool, arguments, self._locale)
            except ValueError as error:
                raise Refusal(str(error)) from error
            known |= {"normalised": dict(names), "delay_seconds": tool.delay_seconds}
            run = Run(self._tables, omitted=set(tool.properties) - set(names))
            names.setdefault("today", self._locale.today.isoformat())
            run.steps(tool.steps, names)
            # It is the first call that would have worked, so every agent meets the same failure.
            if tool.fail_once and name not in self._has_failed:
                self._has_failed.add(name)
                raise Refusal(tool.fail_once)
        except Refusal as refusal:
            return ToolOutcome(**known, refusal=str(refusal), result={"error": str(refusal)})
        if run.effects:
            self._before_writes.append((call_id, self._tables))
        self._tables = run.tables
        return ToolOutcome(**known, result=fill(tool.returns, names), effects=tuple(run.effects))

    def withdraw(self, call_id: str) -> list[str]:
        """Undoes cancelled writes, unless a later one may rest on them. Gives those undone.

        An agent that cancels a call never sees its result, and believes that nothing was done.
        """
        self._withdrawn.add(call_id)
        undone = []
        while self._before_writes and self._before_writes[-1][0] in self._withdrawn:
            last, self._tables = self._before_writes.pop()
            undone.append(last)
        return undone

    def call_through_failure(self, name: str, arguments: Any) -> ToolOutcome:
        """Calls a tool, and calls it again if it met `fail_once`, as a good agent would."""
        failed_before = name in self._has_failed
        outcome = self.call(name, arguments)
        failed_now = name in self._has_failed and not failed_before
        return self.call(name, arguments) if failed_now else outcome
