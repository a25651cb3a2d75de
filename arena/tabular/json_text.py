"""JSON and JSON Lines, row by row."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from arena.tabular.shape import Header, Place, Record, Shape, TableError, too_many_rows

_SPACE = re.compile(r"\s*")
_START = re.compile(r"\s*(\{|\[\s*[{\[\]])")
_KEY = re.compile(r'"([^"\\]*)"\s*:')
_KEYS_WITHIN = 10_000
# Objects become tuples of pairs so that repeated keys are seen. Numbers are ids: keep their digits.
_JSON = json.JSONDecoder(object_pairs_hook=tuple, parse_int=str, parse_float=str)


def is_json(text: str) -> bool:
    return bool(_START.match(text))


def records(text: str, shape: Shape[Header]) -> Iterator[Record[Header]]:
    _check_length(text, shape)
    columns, names = None, None
    for line, value in _rows(text, shape):
        if not isinstance(value, tuple):
            raise TableError(line, f"each {shape.noun} must be a JSON object")
        keys = tuple(key for key, _ in value)
        if columns is None or keys != names:
            columns, names = shape.columns(keys, line), keys
        yield line, columns, [cell for _, cell in value]


def _check_length(text: str, shape: Shape[object]) -> None:
    """Counts the columns' names without parsing, so that a long file is refused at once."""
    if text.count("{") <= shape.max_rows:
        return
    known = {name for name in _KEY.findall(text, 0, _KEYS_WITHIN) if shape.count_known([name])}
    if known and all(text.count(f'"{name}"') > shape.max_rows for name in known):
        raise too_many_rows(None, shape)


def _rows(text: str, shape: Shape[object]) -> Iterator[tuple[Place, object]]:
    """A file that is one object may be a single row, or hold the whole table."""
    values = _values(text, shape.noun)
    first = list(islice(values, 2))
    if len(first) == 1 and text.lstrip().startswith("{"):
        rows = _table_in(first[0][1], shape)
        if len(rows) > shape.max_rows:
            raise too_many_rows(None, shape)
        if rows:
            return ((f"entry {name!r}", row) for name, row in rows)
    return chain(first, values)


def _table_in(members: Any, shape: Shape[object]) -> list[tuple[object, object]]:
    """The rows in an object, each with its key or number. Empty if the object is a row itself."""
    known = [value for name, value in members if shape.count_known([name])]
    if not all(isinstance(value, tuple | list) for value in known):
        return []
    if len(known) > 1:
        return _from_columns(members)
    parts = dict(members)
    if isinstance(parts.get("columns"), list) and isinstance(parts.get("data"), list):
        return _from_split(parts["columns"], parts["data"])
    if any(_is_row(value, shape) for _, value in members):
        return list(members)
    tables = {
        name: _entries(value)
        for name, value in members
        if any(_is_row(row, shape) for _, row in _entries(value))
    }
    if len(tables) > 1:
        names = ", ".join(repr(name[:40]) for name in islice(tables, 5))
        raise TableError(None, f"has {shape.noun}s under several keys ({names}); keep one list")
    if tables:
        return next(iter(tables.values()))
    # No column is known. The refusal should list the keys of what looks most like a row.
    for rows in (members, *(_entries(value) for _, value in members)):
        if rows and all(isinstance(row, tuple) for _, row in rows):
            return list(rows)
    return []


def _is_row(value: object, shape: Shape[object]) -> bool:
    return isinstance(value, tuple) and shape.count_known(name for name, _ in value) > 1


def _entries(value: object) -> list[tuple[object, object]]:
    if isinstance(value, list):
        return list(enumerate(value, start=1))
    return list(value) if isinstance(value, tuple) else []


def _from_columns(members: Any) -> list[tuple[object, object]]:
    """Data frames are saved by column: a list of cells, or an object with a key for each row."""
    rows: dict[object, list[tuple[str, object]]] = {}
    for column, cells in members:
        for name, cell in _entries(cells):
            rows.setdefault(name, []).append((column, cell))
    return [(name, tuple(cells)) for name, cells in rows.items()]


def _from_split(columns: list[object], data: list[Any]) -> list[tuple[object, object]]:
    if not all(isinstance(row, list) and len(row) == len(columns) for row in data):
        raise TableError(None, "each row of 'data' must be a list as long as 'columns'")
    return _entries([tuple(zip(map(str, columns), row, strict=True)) for row in data])


def _values(text: str, noun: str) -> Iterator[tuple[int, object]]:
    """Decodes the items of an array, or a run of values, one by one to know each one's line."""
    position, line = 0, 1

    def advance(to: int) -> str:
        """Moves to the next visible character at or after `to`, and returns it."""
        nonlocal position, line
        space = _SPACE.match(text, to)
        end = space.end() if space else to
        if end < len(text):
            line += text.count("\n", position, end)
        position = end
        return text[end : end + 1]

    following = advance(0)
    in_array = following == "["
    if in_array:
        following = advance(position + 1)
    while following and not (in_array and following == "]"):
        try:
            value, end = _JSON.raw_decode(text, position)
        except json.JSONDecodeError as error:
            # A cut-off line of JSON Lines is only noticed on the line after it.
            is_cut_off = not in_array and text[error.pos : error.pos + 1] in ("{", "")
            place = line if is_cut_off else error.lineno
            raise TableError(place, f"is not valid JSON: {error.msg}") from error
        except RecursionError as error:
            raise TableError(line, "is nested too deeply") from error
        yield line, value
        following = advance(end)
        if in_array and following == ",":
            following = advance(position + 1)
        elif in_array and following not in ("]", ""):
            raise TableError(line, f"is not valid JSON: a comma is missing before this {noun}")
    if in_array and not following:
        raise TableError(line, "is not valid JSON: the array is not closed")
    if in_array and advance(position + 1):
        raise TableError(line, "is not valid JSON: there is more text after the array")
