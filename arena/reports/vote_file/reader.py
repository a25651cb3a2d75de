"""Collects a file's votes, whatever its format.

Arrow and openpyxl are slow to import, so they are loaded only for the files that need them.
"""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from arena.problems import InputError
from arena.rating import Comparison
from arena.reports.vote_file import limits
from arena.reports.vote_file.layout import Columns, Layout
from arena.tabular import delimited, json_text
from arena.tabular.formats import format_of, table_text
from arena.tabular.shape import Record, TableError

_USUAL = Layout()


def read_votes(path: Path, layout: Layout = _USUAL) -> list[Comparison]:
    """Returns every vote in the file, or raises InputError at the first one that is unclear."""
    kind = _format(path, layout)
    try:
        if kind == "xlsx":
            from arena.tabular import workbook

            with closing(workbook.records(path, layout)) as rows:
                votes = _collect(rows)
        elif kind == "parquet":
            from arena.reports.vote_file import parquet

            votes = _collect(parquet.records(path, layout))
        else:
            text = table_text(path)
            records = json_text.records if json_text.is_json(text) else delimited.records
            votes = _collect(records(text, layout))
            if not votes:
                raise TableError(text.rstrip().count("\n") + 1, "has no votes")
        if not votes:
            raise TableError(None, "has no votes")
    except TableError as error:
        raise error.in_file(path) from error
    return votes


def _format(path: Path, layout: Layout) -> str:
    kind = format_of(path)
    if layout.sheet is not None and kind in ("text", "parquet"):
        raise InputError.at(path, None, "is not an XLSX workbook; leave out --sheet")
    return kind


def _collect(records: Iterator[Record[Columns]]) -> list[Comparison]:
    votes = []
    agents: set[str] = set()
    for place, columns, cells in records:
        try:
            vote = columns.comparison(cells)
        except ValueError as error:
            raise TableError(place, str(error)) from error
        votes.append(vote)
        agents.update((vote.agent_a, vote.agent_b))
        if len(agents) > limits.MAX_AGENTS:
            raise TableError(place, f"has more agents than the limit of {limits.MAX_AGENTS:,}")
        if len(votes) > limits.MAX_VOTES:
            raise TableError(place, f"has more votes than the limit of {limits.MAX_VOTES:,}")
    return votes
