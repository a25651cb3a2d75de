"""Runs a tool's steps on a call's tables."""

import math
from collections.abc import Iterator, Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from pydantic import BaseModel

from arena.catalog.references import fill, is_reference
from arena.catalog.tool_schemas.steps import Step
from arena.tools.conditions import comparisons, meets, number_of
from arena.tools.rows import Condition, Row, Rows
from arena.values.amounts import as_number

MAX_STEPS = 2_000
_MAX_AMOUNT = 10**15


class Refusal(Exception):
    pass


class Effect(BaseModel, frozen=True):
    """One row's change. `row` numbers the rows of a table for the length of a call."""

    table: str
    row: int
    before: Row | None
    after: Row | None
    # The fields that were set, whether or not their values changed.
    written: tuple[str, ...] = ()


class Run:
    """One tool call."""

    def __init__(self, tables: dict[str, Rows], omitted: set[str]) -> None:
        self.tables = dict(tables)
        self._before = tables
        self.effects: list[Effect] = []
        self._omitted = omitted
        self._steps_run = 0

    def steps(self, steps: Sequence[Step], names: Row) -> None:
        """Adds what the steps name to `names`."""
        for step in steps:
            self._steps_run += 1
            if self._steps_run > MAX_STEPS:
                raise Refusal("that is too much for one request")
            if not _hold(step.only_if, names):
                continue
            rows = self._step(step, names)
            if step.all_as:
                names[step.all_as] = rows
            if step.first_as:
                names[step.first_as] = rows[0] if rows else None

    def _step(self, step: Step, names: Row) -> list[Row]:
        if step.require is not None and not _hold(step.require, names):
            raise Refusal(str(fill(step.or_refuse, names)))
        if step.compute:
            names[step.compute] = _computed(step, names)
        if step.for_each:
            return list(self._for_each(step, names))
        return self._on_table(step, step.table, names) if step.table else []

    def _for_each(self, step: Step, names: Row) -> Iterator[Row]:
        items = fill(step.for_each, names)
        for item in items if isinstance(items, list) else ():
            inner = names | {str(step.item): item}
            self.steps(step.steps, inner)
            yield fill(step.collect, inner)

    def _on_table(self, step: Step, name: str, names: Row) -> list[Row]:
        # An update leaves alone the fields whose arguments were omitted.
        given = {k: v for k, v in step.values.items() if step.insert or not self._is_omitted(v)}
        values = fill(given, names)
        # A table is copied before its first change, so that a refusal can leave all as it was.
        if not step.find and self.tables[name] is self._before[name]:
            self.tables[name] = self.tables[name].copy()
        table = self.tables[name]
        if step.insert:
            row = {"id": table.next_id(), **values} if table.declared.id_prefix else values
            self._log(name, table.add(row), None, row, row)
            return [row]
        conditions = self._conditions(step, names)
        found = {} if conditions is None else table.find(conditions)
        if refusal := step.refuse_if_found if found else step.or_refuse:
            raise Refusal(str(fill(refusal, names)))
        if step.find:
            rows = list(found.values())
            if key := step.order_by:
                rows.sort(key=lambda row: (number_of(row.get(key)) or 0, str(row.get(key))))
            return rows[: step.limit]
        for number, before in found.items():
            if step.delete:
                table.delete(number)
            else:
                found[number] = before | values
                table.replace(number, found[number])
            self._log(name, number, before, table.rows.get(number), values)
        return list(found.values())

    def _is_omitted(self, template: Any) -> bool:
        return is_reference(template) and template[1:] in self._omitted

    def _conditions(self, step: Step, names: Row) -> list[Condition] | None:
        """The step's `where` with its references filled in, or None if no row can meet it."""
        conditions = []
        for key, condition in step.where.items():
            for operator, template in comparisons(condition):
                operand = fill(template, names)
                if is_reference(template) and operand is None:
                    # An omitted argument narrows no search, and must never select rows to change.
                    if step.find and self._is_omitted(template) and not step.or_refuse:
                        continue
                    return None
                conditions.append(Condition(key, operator, operand))
        return conditions

    def _log(
        self, table: str, row: int, before: Row | None, after: Row | None, values: Row
    ) -> None:
        if not self.tables[table].declared.scratch:
            effect = Effect(table=table, row=row, before=before, after=after, written=tuple(values))
            self.effects.append(effect)


def _hold(conditions: dict[str, Any], names: Row) -> bool:
    return all(
        meets(fill(subject, names), operator, fill(operand, names))
        for subject, condition in conditions.items()
        for operator, operand in comparisons(condition)
    )


def _computed(step: Step, names: Row) -> int | float:
    terms = list(_numbers(fill(step.sum or step.product, names)))
    total = Decimal(sum(terms) if step.sum else math.prod(terms))
    total -= sum(_numbers(fill(step.minus, names)))
    if abs(total) > _MAX_AMOUNT:
        raise Refusal("that amount is too large")
    return as_number(total.quantize(Decimal("0.01"), ROUND_HALF_UP))


def _numbers(value: Any) -> Iterator[Decimal]:
    """What is missing, such as the result of a skipped step, is left out."""
    if isinstance(value, list):
        for item in value:
            yield from _numbers(item)
    elif (number := number_of(value)) is not None:
        yield number
    elif value is not None:
        raise Refusal(f"the back end cannot compute with {str(value)[:80]!r}")
