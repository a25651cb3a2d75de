"""Collects a file's votes, whatever its format."""

import warnings
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from arena.rating.votes import Votes
from arena.results.vote_file import limits
from arena.results.vote_file.columns import Columns
from arena.results.vote_file.layout import Layout
from arena.results.vote_file.winners import AmbiguousWinner, MissingValue
from arena.tabular import formats
from arena.tabular.shape import Place, Record, TableError, place_name, too_many_rows

_USUAL = Layout()


def read_votes(
    path: Path, layout: Layout = _USUAL, warn: Callable[[str], None] = warnings.warn
) -> Votes:
    """Returns every vote in the file, or raises InputError at the first one that is unclear.

    `warn` is told when rows were left out or weighted.
    """
    data = formats.table_bytes(path)
    try:
        found = _collect_unambiguous(data, path, layout)
    except TableError as error:
        raise error.in_file(path) from error
    for note in found.notes():
        warn(note)
    much = [False] * len(found.scores)
    return Votes.from_columns(found.a, found.b, found.scores, found.participants, much)


@dataclass
class _Found:
    """The votes by column, since making an object for each one is slow."""

    a: list[str] = field(default_factory=list)
    b: list[str] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)
    participants: list[str | None] = field(default_factory=list)
    # The name of the weights' column, if any weight differs from 1.
    weighted_by: str | None = None
    skipped: list[Place] = field(default_factory=list)

    def notes(self) -> list[str]:
        notes = []
        if self.skipped:
            place = place_name(self.skipped[0])
            notes.append(
                f"Rows left out for a missing value: {len(self.skipped):,}. The first is {place}."
            )
        if self.weighted_by:
            notes.append(
                f"Each row counts as the number of votes in its {self.weighted_by!r} column, "
                f"which makes {len(self.scores):,} votes. --no-weights counts each row once."
            )
        return notes


def _collect_unambiguous(data: bytes, path: Path, layout: Layout) -> _Found:
    """If a winner can be a name or a side, uses the one of the two that fits every row."""
    try:
        return _collect(data, path, layout)
    except TableError as error:
        if not isinstance(error.__cause__, AmbiguousWinner):
            raise
        fitting = []
        for other in (replace(layout, reading="names"), replace(layout, reading="sides")):
            with suppress(TableError):
                fitting.append(_collect(data, path, other))
        if len(fitting) != 1:
            raise
        return fitting[0]


def _collect(data: bytes, path: Path, layout: Layout) -> _Found:
    found, agents = _Found(), set[str]()
    with closing(_records(data, path, layout)) as records:
        for place, columns, cells in records:
            try:
                a, b, score, participant = columns.vote(cells)
                count = columns.count(cells)
            except ValueError as error:
                if not (layout.skips_missing and isinstance(error, MissingValue)):
                    raise TableError(place, str(error)) from error
                found.skipped.append(place)
                continue
            agents.add(a)
            agents.add(b)
            if len(agents) > limits.MAX_AGENTS:
                raise TableError(place, f"has more agents than the limit of {limits.MAX_AGENTS:,}")
            if len(found.scores) + count > limits.MAX_VOTES:
                raise too_many_rows(place, layout)
            if count != 1 and columns.weight is not None:
                found.weighted_by = columns.names[columns.weight]
            found.a += [a] * count
            found.b += [b] * count
            found.scores += [score] * count
            found.participants += [participant] * count
    if not found.scores:
        raise TableError(1 if formats.format_of(data) == "text" else None, "has no votes")
    return found


def _records(data: bytes, path: Path, layout: Layout) -> Generator[Record[Columns], None, None]:
    kind = formats.format_of(data)
    if layout.sheet is not None and kind != "xlsx":
        raise TableError(None, "is not an XLSX workbook; leave out --sheet")
    if kind == "parquet":
        # Arrow is slow to import.
        from arena.results.vote_file import parquet

        return parquet.records(data, layout)
    return formats.records(data, path, layout)
