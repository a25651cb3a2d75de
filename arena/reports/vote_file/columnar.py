"""Builds vote arrays from whole columns, judging each distinct value once.

It words no refusals. At anything unusual it gives None, and the row-by-row reader decides.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa

from arena.rating.votes import UNNAMED, Indices, Votes
from arena.reports.vote_file import limits
from arena.reports.vote_file.layout import Columns, Layout
from arena.tabular.cells import cell_text, participant_name
from arena.tabular.shape import Unclear

TableReader = Callable[[Path, Layout], tuple[Columns, pa.Table] | None]
# A column's distinct values as text, and which of them each vote has.
_Coded = tuple[list[str], Indices]


def read(read_table: TableReader, path: Path, layout: Layout) -> Votes | None:
    try:
        found = read_table(path, layout)
        return _votes(*found) if found else None
    except (Unclear, ValueError, OSError, pa.ArrowException):
        return None
    finally:
        # Arrow would otherwise keep its freed memory while the ratings are fitted.
        pa.default_memory_pool().release_unused()


def _votes(columns: Columns, table: pa.Table) -> Votes | None:
    if not 0 < table.num_rows <= limits.MAX_VOTES:
        return None
    first, second, (winners, winner), *judged = map(_coded, table.columns)
    agents = sorted({*first[0], *second[0]})
    if "" in agents or len(agents) > limits.MAX_AGENTS:
        return None
    a, b = _positions(first, agents), _positions(second, agents)
    if (a == b).any():
        return None
    score = np.array([columns.score(word) for word in winners])[winner]
    if judged:
        words, codes = judged[0]
        people = [participant_name(word) for word in words]
        participant = _positions((people, codes), sorted(set(people) - {""}))
    else:
        participant = np.full(len(a), UNNAMED, dtype=np.intp)
    return Votes(
        tuple(agents),
        np.minimum(a, b),
        np.maximum(a, b),
        np.where(a < b, score, 1 - score),
        participant,
    )


def _coded(column: pa.ChunkedArray) -> _Coded:
    encoded = column.dictionary_encode().combine_chunks()
    values = [*encoded.dictionary.to_pylist(), None]
    indices = encoded.indices
    if indices.null_count:
        indices = indices.cast(pa.int32()).fill_null(len(values) - 1)
    codes = indices.to_numpy()
    # A stored dictionary can hold values that no vote has.
    used = np.zeros(len(values), dtype=np.bool_)
    used[codes] = True
    words = [cell_text(values[i], "") for i in np.flatnonzero(used).tolist()]
    return words, codes if used[:-1].all() else (np.cumsum(used) - 1)[codes]


def _positions(column: _Coded, names: list[str]) -> Indices:
    words, codes = column
    position = {"": UNNAMED} | {name: i for i, name in enumerate(names)}
    return np.array([position[word] for word in words], dtype=np.intp)[codes]
