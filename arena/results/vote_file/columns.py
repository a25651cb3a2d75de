"""Reads one row of a vote file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from arena.results.vote_file.winners import MissingValue, Winners
from arena.tabular.cells import MISSING, cell_text, key, participant_name

# Three zeros after the mark could be thousands.
_WEIGHT = re.compile(r"\d{1,12}([.,](?!000$)\d+)?([eE][+-]?\d{1,2})?")
_YES = {key(word) for word in ("1", "true", "yes", "y", "x", "tie", "draw")}
_NO = {key(word) for word in ("0", "false", "no", "n")}


@dataclass(frozen=True)
class Columns:
    """Where one header keeps the parts of a vote. Without `winner`, `a` holds the winner."""

    winners: Winners
    names: tuple[str, ...]
    a: int
    b: int
    winner: int | None
    tie: int | None
    participant: int | None
    weight: int | None

    @property
    def used(self) -> list[int]:
        places = (self.a, self.b, self.winner, self.tie, self.participant, self.weight)
        return [place for place in places if place is not None]

    def vote(self, cells: Sequence[object]) -> tuple[str, str, float, str | None]:
        """Agent A, agent B, A's score and the participant. Raises ValueError if one is unclear."""
        a, b = self._text(cells, self.a), self._text(cells, self.b)
        if a in MISSING:
            raise MissingValue(self.names[self.a], a)
        if b in MISSING:
            raise MissingValue(self.names[self.b], b)
        judge = participant_name(self._text(cells, self.participant))
        score = self._score(cells, a, b)
        if a == b:
            raise ValueError(f"{a!r} is compared with itself")
        return a, b, score, judge or None

    def count(self, cells: Sequence[object]) -> int:
        """How many votes the row stands for."""
        if self.weight is None:
            return 1
        text = self._text(cells, self.weight)
        if text in MISSING:
            raise MissingValue(self.names[self.weight], text)
        if _WEIGHT.fullmatch(text) and (weight := float(text.replace(",", "."))).is_integer():
            return int(weight)
        raise ValueError(
            f"{self.names[self.weight]!r} must be a whole number of votes in plain digits, "
            f"not {text[:80]!r}; to count each row as one vote, give --no-weights"
        )

    def _score(self, cells: Sequence[object], a: str, b: str) -> float:
        if self.tie is not None and self._is_yes(cells, self.tie):
            return 0.5
        if self.winner is not None:
            return self.winners.score(self._text(cells, self.winner), a, b)
        if 0.5 in (self.winners.scores.get(key(a)), self.winners.scores.get(key(b))):
            raise ValueError("a tie needs both agents' names, and 'yes' in a column 'tie'")
        return 1.0

    def _is_yes(self, cells: Sequence[object], index: int) -> bool:
        text = self._text(cells, index)
        if text in MISSING or key(text) in _YES or key(text) in _NO:
            return key(text) in _YES
        raise ValueError(f"{self.names[index]!r} must be yes or no, not {text[:80]!r}")

    def _text(self, cells: Sequence[object], index: int | None) -> str:
        if index is None or index >= len(cells):
            return ""
        return cell_text(cells[index], self.names[index])
