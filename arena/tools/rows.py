"""One table of a back end, and how its rows are found."""

import itertools
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from arena.catalog.tool_schemas.tool_schema import Table
from arena.tools.conditions import index_key, meets

Row = dict[str, Any]


class Condition(NamedTuple):
    column: str
    operator: str | None
    operand: Any


@dataclass
class Rows:
    declared: Table
    rows: dict[int, Row] = field(default_factory=dict)
    added: int = 0
    used_ids: set[str] = field(default_factory=set)
    # The rows' numbers by column and value. A search makes its index, and a change drops them all.
    _indexes: dict[str, dict[Hashable, list[int]]] = field(default_factory=dict)

    def copy(self) -> "Rows":
        """Rows are replaced and never changed, so they can be shared."""
        return Rows(self.declared, dict(self.rows), self.added, set(self.used_ids))

    def add(self, row: Row) -> int:
        self.added += 1
        self.replace(self.added, row)
        self.used_ids.add(str(row.get("id")))
        return self.added

    def replace(self, number: int, row: Row) -> None:
        self.rows[number] = row
        self._indexes.clear()

    def delete(self, number: int) -> None:
        del self.rows[number]
        self._indexes.clear()

    def next_id(self) -> str:
        ids = (f"{self.declared.id_prefix}{number}" for number in itertools.count(1))
        return next(new for new in ids if new not in self.used_ids)

    def find(self, conditions: Sequence[Condition]) -> dict[int, Row]:
        """The rows that meet all conditions, by number and in the table's order."""
        found = {}
        for number in self._candidates(conditions):
            row = self.rows[number]
            if all(meets(row.get(c.column), c.operator, c.operand) for c in conditions):
                found[number] = row
        return found

    def _candidates(self, conditions: Sequence[Condition]) -> Iterable[int]:
        narrowed = [
            self._index(column).get(index_key(operand), [])
            for column, operator, operand in conditions
            if operator is None
        ]
        narrowed.sort(key=len)
        return narrowed[0] if narrowed else self.rows

    def _index(self, column: str) -> dict[Hashable, list[int]]:
        if column not in self._indexes:
            index = self._indexes[column] = {}
            for number, row in self.rows.items():
                index.setdefault(index_key(row.get(column)), []).append(number)
        return self._indexes[column]
