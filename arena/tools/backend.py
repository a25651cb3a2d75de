"""Runs a scenario's tools against a fresh copy of its state."""

import copy
import itertools
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel

from arena.catalog.arguments import normalise_arguments
from arena.catalog.references import fill
from arena.catalog.scenario import Scenario
from arena.catalog.tool_schema import Step, Table

Row = dict[str, Any]


class Effect(BaseModel, frozen=True):
    """One row's change. `row` numbers the rows of a table for the length of a call."""

    table: str
    row: int
    before: Row | None
    after: Row | None


class ToolOutcome(BaseModel, frozen=True):
    tool: str
    arguments: Any
    normalised: dict[str, Any] | None = None
    refusal: str | None = None
    result: dict[str, Any]
    effects: tuple[Effect, ...] = ()


class _Refusal(Exception):
    pass


@dataclass
class _Rows:
    rows: dict[int, Row] = field(default_factory=dict)
    added: int = 0
    used_ids: set[Any] = field(default_factory=set)

    def add(self, row: Row) -> int:
        self.added += 1
        self.rows[self.added] = row
        self.used_ids.add(str(row.get("id")))
        return self.added

    def next_id(self, prefix: str) -> str:
        ids = (f"{prefix}{number}" for number in itertools.count(1))
        return next(new for new in ids if new not in self.used_ids)


class Backend:
    def __init__(self, scenario: Scenario, variant: str) -> None:
        self._schema = scenario.tool_schema
        self._locale = scenario.locale
        self._declared: dict[str, Table] = self._schema.tables if self._schema else {}
        self._tables = {name: _Rows() for name in self._declared}
        for name, rows in scenario.variants[variant].state.items():
            for row in rows:
                self._tables[name].add(copy.deepcopy(row))

    def call(self, name: str, arguments: Any) -> ToolOutcome:
        """A refused call changes nothing, even if it was refused at a later step."""
        normalised = None
        tables = copy.deepcopy(self._tables)
        effects: list[Effect] = []
        try:
            tool = self._schema.tool(name) if self._schema else None
            if tool is None:
                raise _Refusal(f"there is no tool named {name[:80]!r}")
            try:
                normalised = normalise_arguments(tool, arguments, self._locale)
            except ValueError as error:
                raise _Refusal(str(error)) from error
            names = dict(normalised)
            for step in tool.steps:
                rows = self._run(step, tables[step.table], names, effects)
                if step.all_as:
                    names[step.all_as] = rows
                if step.first_as:
                    names[step.first_as] = rows[0] if rows else None
        except _Refusal as refusal:
            ending: dict[str, Any] = {"refusal": str(refusal), "result": {"error": str(refusal)}}
        else:
            self._tables = tables
            ending = {"result": fill(tool.returns, names), "effects": effects}
        return ToolOutcome(tool=name, arguments=arguments, normalised=normalised, **ending)

    def _run(self, step: Step, table: _Rows, names: Row, effects: list[Effect]) -> list[Row]:
        values = fill(step.values, names)
        if step.action == "insert":
            prefix = self._declared[step.table].id_prefix
            row = {"id": table.next_id(prefix), **values} if prefix else values
            effects.append(Effect(table=step.table, row=table.add(row), before=None, after=row))
            return [row]
        where = fill(step.where, names)
        found = {
            number: row
            for number, row in table.rows.items()
            if all(row.get(key) == value for key, value in where.items())
        }
        if not found and step.or_refuse:
            raise _Refusal(str(fill(step.or_refuse, names)))
        if step.action == "find":
            return list(found.values())
        for number, before in found.items():
            if step.action == "delete":
                del table.rows[number]
            else:
                found[number] = table.rows[number] = before | values
            after = table.rows.get(number)
            effects.append(Effect(table=step.table, row=number, before=before, after=after))
        return list(found.values())
