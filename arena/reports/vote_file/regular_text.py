"""Parses CSV and JSON Lines with Arrow, if they are so regular that it reads them as Python does.

Arrow's parsers forgive things that the row-by-row readers refuse, such as an unclosed quote. So a
file must also match a grammar on which the two agree. Anything else gives None.
"""

import codecs
import csv
import json
import re
from array import array
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.json

from arena.reports.vote_file.layout import Columns, Layout
from arena.tabular import delimited, json_text, limits
from arena.tabular.cells import key
from arena.tabular.shape import NEEDED_COLUMNS
from arena.textfile import read_text

# A file whose header is not within this many bytes is read row by row.
_HEAD_BYTES = 65536
_STRING = r'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"'
_INTEGER = r"0|-?[1-9][0-9]*"
_SCALAR = rf"{_STRING}|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?|true|false"


def read_table(path: Path, layout: Layout) -> tuple[Columns, pa.Table] | None:
    """The table holds the columns in `Columns.used`, in that order."""
    data = _utf8(path)
    start = len(codecs.BOM_UTF8) if data.startswith(codecs.BOM_UTF8) else 0
    lines = data[start : start + _HEAD_BYTES].splitlines(keepends=True)[:-1]
    head = [line.decode().rstrip("\r\n") + "\n" for line in lines]
    text = "".join(head)
    if not text or text.startswith("\ufeff"):
        return None
    if json_text.is_json(text):
        return _json_lines(pa.py_buffer(data)[start:], head[0], layout)
    above, delimiter = delimited.find_header(text, layout)
    header = delimited.split(head[above], delimiter)
    if layout.count_known(header) < NEEDED_COLUMNS:
        return None
    body = pa.py_buffer(data)[start + sum(map(len, lines[:above])) :]
    return _delimited(body, delimiter, header, layout)


def _utf8(path: Path) -> bytes:
    """Decoding a file that is UTF-8 already would take up to four times its size."""
    data = path.read_bytes()
    if b"\0" not in data:
        try:
            _one_value(pa.py_buffer(data), pa.large_string()).validate(full=True)
        except pa.ArrowInvalid:
            pass
        else:
            return data
    del data
    return read_text(path, limits.MAX_BYTES).encode()


def _delimited(
    body: pa.Buffer, delimiter: str, header: Sequence[str], layout: Layout
) -> tuple[Columns, pa.Table] | None:
    mark = re.escape(delimiter)
    cell = rf'(?:"(?:[^"]|"")*"|[^"\r\n{mark}]*)'
    if any("\n" in name for name in header):
        return None
    columns = layout.columns(header, None)
    # The row-by-row reader skips a repeated header, which could pass for a vote here.
    if key(header[columns.winner]) in layout.scores:
        return None
    # The header may repeat a name, or leave one out.
    names = [str(i) for i in range(len(header))]
    reader = pyarrow.csv.open_csv(
        pa.BufferReader(body),
        pyarrow.csv.ReadOptions(column_names=names, skip_rows_after_names=1, use_threads=False),
        pyarrow.csv.ParseOptions(delimiter=delimiter, newlines_in_values=True),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
    )
    batches = []
    # Arrow releases the interpreter's lock, so the grammar is checked on another core.
    with ThreadPoolExecutor(1) as pool:
        regular = pool.submit(_matches, body, rf"{cell}(?:[\r\n{mark}]{cell})*")
        for batch in reader:
            longest = reduce(pc.max_element_wise, map(pc.binary_length, batch.columns))
            if (pc.max(longest).as_py() or 0) > csv.field_size_limit():
                return None
            votes, filled = batch.select(columns.used), longest.cast(pa.bool_())
            batches.append(_encoded(votes.filter(filled) if filled.false_count else votes))
    return (columns, pa.Table.from_batches(batches)) if batches and regular.result() else None


def _json_lines(body: pa.Buffer, line: str, layout: Layout) -> tuple[Columns, pa.Table] | None:
    """Every line must be a flat object with the first one's keys, in the same order."""
    if not line.startswith("{") or line.count("{") > 1 or "[" in line:
        return None
    first = json.loads(line)
    keys = list(first)
    columns = layout.columns(keys, None)
    kinds = {
        keys[i]: pa.int64() if type(first[keys[i]]) is int else pa.string() for i in columns.used
    }
    patterns = {name: _INTEGER if kind == pa.int64() else _STRING for name, kind in kinds.items()}
    members = ",".join(
        rf" *{re.escape(json.dumps(name))} *: *(?:{patterns.get(name, _SCALAR)}|null) *"
        for name in keys
    )
    vote = rf"\{{{members}\}} *"
    if not _matches(body, rf"{vote}(?:[\r\n]+{vote})*[\r\n]*"):
        return None
    reader = pyarrow.json.open_json(
        pa.BufferReader(body),
        pyarrow.json.ReadOptions(use_threads=False),
        pyarrow.json.ParseOptions(pa.schema(kinds), unexpected_field_behavior="ignore"),
    )
    return columns, pa.Table.from_batches([_encoded(batch) for batch in reader])


def _encoded(batch: pa.RecordBatch) -> pa.RecordBatch:
    """Keeps each name once per batch, and not once per vote."""
    return pa.record_batch([c.dictionary_encode() for c in batch.columns], batch.schema.names)


def _matches(data: pa.Buffer, pattern: str) -> bool:
    """Arrow's regular expressions take linear time and constant memory, unlike Python's."""
    whole = _one_value(data, pa.large_binary())
    return bool(pc.match_substring_regex(whole, rf"\A(?:{pattern})\z")[0].as_py())


def _one_value(data: pa.Buffer, kind: pa.DataType) -> pa.Array:
    """Views the bytes as an array of one string, without copying them."""
    offsets = pa.py_buffer(array("q", [0, data.size]))
    return pa.Array.from_buffers(kind, 1, [None, offsets, data])
