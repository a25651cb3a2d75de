"""What a format's reader must be told about the table that it is to find."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Protocol, TypeVar

from arena.base.problems import InputError

# A row that names this many known columns is the header.
NEEDED_COLUMNS = 3

Header = TypeVar("Header", covariant=True)
# A line of text, or the words for a row of a sheet.
Place = int | str
Row = tuple[Place, Sequence[object]]
# A row as a format hands it over: its place, its header and its cells.
Record = tuple[Place, Header, Sequence[object]]


class TableError(Exception):
    """Why a table cannot be read. `place` is None for the whole file."""

    def __init__(self, place: Place | None, message: str) -> None:
        super().__init__(message)
        self.place, self.message = place, message

    def in_file(self, path: Path | str) -> InputError:
        if isinstance(self.place, str):
            return InputError.at(f"{path}, {self.place}", None, self.message)
        return InputError.at(path, self.place, self.message)


class Shape(Protocol[Header]):
    @property
    def noun(self) -> str:
        """What a row is called."""

    @property
    def max_rows(self) -> int: ...

    @property
    def sheet(self) -> str | None: ...

    @property
    def sheet_advice(self) -> str:
        """How the user can choose between several sheets."""

    def count_known(self, names: Iterable[str]) -> int:
        """How much a row looks like the header."""

    def columns(self, names: Sequence[str], place: Place | None) -> Header:
        """Raises TableError if a column is missing."""


def place_name(place: Place) -> str:
    return f"line {place}" if isinstance(place, int) else place


def too_many_rows(place: Place | None, shape: Shape[object]) -> TableError:
    return TableError(place, f"has more {shape.noun}s than the limit of {shape.max_rows:,}")
