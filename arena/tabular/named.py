"""Reads a table whose columns have fixed names."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from arena.tabular import delimited, json_text
from arena.tabular.cells import cell_text, key
from arena.tabular.formats import format_of, table_text
from arena.tabular.shape import Place, Record, TableError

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
            for place, columns, cells in self._records(path):
                if len(items) == self.max_rows:
                    raise TableError(place, f"has more rows than the limit of {self.max_rows:,}")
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

    def _records(self, path: Path) -> Iterator[Record[dict[str, int]]]:
        kind = format_of(path)
        if kind == "parquet":
            raise TableError(None, "is a Parquet file; save it as CSV")
        if kind == "xlsx":
            from arena.tabular import workbook

            return workbook.records(path, self)
        text = table_text(path)
        records = json_text.records if json_text.is_json(text) else delimited.records
        return records(text, self)
