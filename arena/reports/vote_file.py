"""Reads votes from a CSV, TSV, JSON or JSON Lines file, in the common arenas' spellings."""

import csv
import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path

from arena.problems import InputError
from arena.rating import Comparison
from arena.textfile import read_text

MAX_BYTES = 200_000_000
# The fit solves a dense system with a row for each agent.
MAX_AGENTS = 1000

_SIDES = (("model_a", "model_b"), ("left", "right"), ("model1", "model2"))
_WINNER = ("winner", "preference")
_PARTICIPANT = ("judge", "worker", "participant")
_TIES = ("tie", "tie (bothbad)", "both_bad")
_DELIMITERS = ",;\t"
_HEADER_WITHIN_LINES = 50

_LINE = re.compile(r".*\n|.+")
_SPACE = re.compile(r"\s*")
_JSON_START = re.compile(r"\s*(\{|\[\s*[{\[\]])")
# Objects become tuples of pairs so that repeated keys are seen. Numbers are ids: keep their digits.
_JSON = json.JSONDecoder(object_pairs_hook=tuple, parse_int=str, parse_float=str)


@lru_cache(maxsize=1024)
def _key(word: str) -> str:
    """Makes `Model A`, `model-a` and `model_a` the same."""
    return re.sub(r"[\s_()-]", "", word).casefold()


_SCORES = {
    **{_key(a): 1.0 for a, _ in _SIDES},
    **{_key(b): 0.0 for _, b in _SIDES},
    **{_key(tie): 0.5 for tie in _TIES},
}
_KNOWN_COLUMNS = {_key(name) for names in (*_SIDES, _WINNER, _PARTICIPANT) for name in names}


class _BadLine(Exception):
    def __init__(self, line: int, message: str) -> None:
        self.line, self.message = line, message


@dataclass(frozen=True)
class _Columns:
    names: tuple[str, ...]
    a: int
    b: int
    winner: int
    participant: int | None


_Record = tuple[int, _Columns, Sequence[object]]


def read_votes(path: Path) -> list[Comparison]:
    """Returns every vote in the file, or raises InputError at the first one that is unclear."""
    text = read_text(path, MAX_BYTES)
    votes = []
    agents: set[str] = set()
    try:
        for line, columns, cells in (_json if _JSON_START.match(text) else _table)(text):
            try:
                vote = _comparison(columns, cells)
            except ValueError as error:
                raise _BadLine(line, str(error)) from error
            votes.append(vote)
            agents.update((vote.agent_a, vote.agent_b))
            if len(agents) > MAX_AGENTS:
                raise _BadLine(line, f"has more agents than the limit of {MAX_AGENTS:,}")
    except _BadLine as error:
        raise InputError.at(path, error.line, error.message) from error
    if not votes:
        raise InputError.at(path, text.rstrip().count("\n") + 1, "has no votes")
    return votes


def _comparison(columns: _Columns, cells: Sequence[object]) -> Comparison:
    def text(index: int) -> str:
        value = cells[index] if index < len(cells) else None
        if value is not None and not isinstance(value, str):
            raise ValueError(f"{columns.names[index]!r} must be text")
        return _tidy(value or "")

    a, b, winner = text(columns.a), text(columns.b), text(columns.winner)
    for index, value in ((columns.a, a), (columns.b, b), (columns.winner, winner)):
        if not value:
            raise ValueError(f"{columns.names[index]!r} is empty; fill it in or remove the vote")
    score = _SCORES.get(_key(winner))
    if score is None:
        sides = f"{columns.names[columns.a]}, {columns.names[columns.b]}"
        raise ValueError(f"unknown winner {winner[:80]!r}; use one of: {sides}, {', '.join(_TIES)}")
    participant = None if columns.participant is None else text(columns.participant)
    return Comparison(a, b, score, participant or None)


@lru_cache(maxsize=4096)
def _tidy(value: str) -> str:
    """Differences that nobody can see must not split one agent or participant in two."""
    value = unicodedata.normalize("NFC", " ".join(value.replace("\u200b", "").split()))
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in value):
        raise ValueError(f"{value[:80]!r} holds a character that cannot be printed")
    return value


def _columns(names: tuple[str, ...], line: int) -> _Columns:
    keys = [_key(name) for name in names]

    def find(*choices: str) -> int | None:
        for choice in choices:
            if keys.count(_key(choice)) > 1:
                raise _BadLine(line, f"has more than one {choice!r} column")
            if _key(choice) in keys:
                return keys.index(_key(choice))
        return None

    def missing(wanted: str) -> _BadLine:
        found = ", ".join(repr(name[:40]) for name in names[:20]) or "nothing"
        return _BadLine(line, f"is missing the column {wanted}; found {found}")

    found = [(find(a), find(b)) for a, b in _SIDES]
    complete = [(a, b) for a, b in found if a is not None and b is not None]
    if len(complete) > 1:
        both = " and ".join(f"{names[a]}/{names[b]}" for a, b in complete)
        raise _BadLine(line, f"names the agents in both {both}; keep one pair of columns")
    if not complete:
        for (name_a, name_b), (a, b) in zip(_SIDES, found, strict=True):
            if a is not None or b is not None:
                raise missing(repr(name_a if a is None else name_b))
        raise missing("pair " + " or ".join("/".join(side) for side in _SIDES))
    winner = find(*_WINNER)
    if winner is None:
        raise missing(" or ".join(map(repr, _WINNER)))
    return _Columns(
        tuple(name.strip() for name in names), *complete[0], winner, find(*_PARTICIPANT)
    )


def _table(text: str) -> Iterator[_Record]:
    if not text.strip():
        return
    above, delimiter = _find_header(text)
    lines = (match[0] for match in islice(_LINE.finditer(text), above, None))
    # Unless it is strict, the reader lets an unclosed quote swallow all the votes after it.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = above + 1
    try:
        header = next(reader)
        columns = _columns(tuple(header), line)
        line = above + reader.line_num + 1
        for cells in reader:
            if "".join(cells[len(header) :]).strip():
                raise _BadLine(
                    line, f"has more cells than the header; quote any text that holds {delimiter!r}"
                )
            if "".join(cells).strip() and cells != header:
                yield line, columns, cells
            line = above + reader.line_num + 1
    except csv.Error as error:
        raise _BadLine(line, f"is not valid CSV ({error}); check its quotes") from error


def _find_header(text: str) -> tuple[int, str]:
    """Returns the number of lines above the header, and the delimiter.

    The header is the first line that names three known columns, or else the one that comes closest.
    """
    start = text.count("\n", 0, len(text) - len(text.lstrip()))
    best, most = (start, ","), 0
    lines = islice(_LINE.finditer(text), start, start + _HEADER_WITHIN_LINES)
    for index, match in enumerate(lines, start):
        for delimiter in _DELIMITERS:
            cells = match[0].replace('"', "").split(delimiter)
            known = len({_key(cell) for cell in cells} & _KNOWN_COLUMNS)
            if known > most:
                best, most = (index, delimiter), known
        if most >= 3:
            break
    return best


def _json(text: str) -> Iterator[_Record]:
    columns, names = None, None
    for line, value in _json_values(text):
        if not isinstance(value, tuple):
            raise _BadLine(line, "each vote must be a JSON object")
        keys = tuple(key for key, _ in value)
        if columns is None or keys != names:
            columns, names = _columns(keys, line), keys
        yield line, columns, [cell for _, cell in value]


def _json_values(text: str) -> Iterator[tuple[int, object]]:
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
            raise _BadLine(place, f"is not valid JSON: {error.msg}") from error
        except RecursionError as error:
            raise _BadLine(line, "is nested too deeply") from error
        yield line, value
        following = advance(end)
        if in_array and following == ",":
            following = advance(position + 1)
        elif in_array and following not in ("]", ""):
            raise _BadLine(line, "is not valid JSON: a comma is missing before this vote")
    if in_array and not following:
        raise _BadLine(line, "is not valid JSON: the array is not closed")
    if in_array and advance(position + 1):
        raise _BadLine(line, "is not valid JSON: there is more text after the array")
