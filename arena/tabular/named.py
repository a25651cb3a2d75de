"""Reads a table whose columns have fixed names."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from arena.tabular import formats
from arena.tabular.cells import cell_text, key
from arena.tabular.shape import Place, TableError, too_many_rows

Item = TypeVar("Item")


@dataclass(frozen=True)
class NamedTable:
    noun: str
    required: tuple[str, ...]
    optional: tuple[str, ...]
    max_rows: int
    sheet = None

    @property
    def sheet_advice(self) -> str:
        return f"name the right one '{self.noun}s'"

    def count_known(self, names: Iterable[str]) -> int:
        return len(set(map(key, names)) & set(map(key, self.required + self.optional)))

    def columns(self, names: Sequence[str], place: Place | None) -> dict[str, int]:
        keys = [key(name) for name in names]
        for name in self.required + self.optional:
            if keys.count(key(name)) > 1:
                raise TableError(place, f"has more than one {name!r} column")
            if name in self.required and key(name) not in keys:
                found = ", ".join(repr(name[:40]) for name in names[:20]) or "nothing"
                raise TableError(place, f"is missing the column {name!r}; found {found}")
        return {n: keys.index(key(n)) for n in self.required + self.optional if key(n) in keys}

    def read(self, path: Path, parse: Callable[[Mapping[str, str]], Item]) -> list[Item]:
        """`parse` gets every column's text, empty if absent, and refuses a row with ValueError."""
        blank = dict.fromkeys(self.required + self.optional, "")
        items: list[Item] = []
        try:
            for place, columns, cells in formats.records(formats.table_bytes(path), path, self):
                if len(items) == self.max_rows:
                    raise too_many_rows(place, self)
                try:
                    row = {n: cell_text(cells[i], n) for n, i in columns.items() if i < len(cells)}
                    items.append(parse(blank | row))
                except ValueError as error:
                    raise TableError(place, str(error)) from error
            if not items:
                raise TableError(1, f"has no {self.noun}s")
        except TableError as error:
            raise error.in_file(path) from error
        return items
