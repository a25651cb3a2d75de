"""JSON and JSON Lines, row by row."""

import json
import re
from collections.abc import Iterator

from arena.tabular.shape import Header, Record, Shape, TableError

_SPACE = re.compile(r"\s*")
_START = re.compile(r"\s*(\{|\[\s*[{\[\]])")
# Objects become tuples of pairs so that repeated keys are seen. Numbers are ids: keep their digits.
_JSON = json.JSONDecoder(object_pairs_hook=tuple, parse_int=str, parse_float=str)


def is_json(text: str) -> bool:
    return bool(_START.match(text))


def records(text: str, shape: Shape[Header]) -> Iterator[Record[Header]]:
    columns, names = None, None
    for line, value in _values(text, shape.noun):
        if not isinstance(value, tuple):
            raise TableError(line, f"each {shape.noun} must be a JSON object")
        keys = tuple(key for key, _ in value)
        if columns is None or keys != names:
            columns, names = shape.columns(keys, line), keys
        yield line, columns, [cell for _, cell in value]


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
            place = error.lineno if in_array else line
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
