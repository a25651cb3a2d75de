"""What the value in a winner cell means: a side, a tie, or one of the two agents by name."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from arena.tabular.cells import MISSING, key

Reading = Literal["names", "sides"]

# Values that usually stand for a side, even in a file where an agent has that name.
LIKELY_SIDES = {key("a"): 1.0, key("b"): 0.0, key("1"): 1.0, key("2"): 0.0}
_LIKE_A_SIDE = re.compile(
    r"[+-]?[\d.,]+|(model|agent|system|option|response) ?[ab12]|[ab] ?[<>]+ ?[ab]"
    r"|((much|slightly|model|agent) )?([abxylr]|left|right|first|second|home|away)"
    r"( (is|was|much|slightly|better|wins|won))*|true|false|yes|no|win|won|loss|lost"
)


class MissingValue(ValueError):
    def __init__(self, column: str, text: str) -> None:
        holds = f"holds {text!r}" if text else "is empty"
        super().__init__(
            f"{column!r} {holds}, so the vote is missing; fill it in, "
            "or leave out such rows with --skip-missing"
        )


class AmbiguousWinner(ValueError):
    """The value names one agent of its row, and can also stand for the other one's side."""


@dataclass(frozen=True)
class Winners:
    """`scores` gives A's score for the key of each word for a side or a tie.

    Without a `reading`, a value can be either such a word or an agent's name.
    """

    scores: Mapping[str, float]
    reading: Reading | None
    column: str
    known_words: tuple[str, ...]

    def score(self, winner: str, a: str, b: str) -> float:
        """A's score. Raises ValueError if the winner is missing, unknown or ambiguous."""
        word = key(winner)
        by_word = self.scores.get(word)
        by_name = None if self.reading == "sides" else _score_by_name(winner, a, b)
        if by_name is not None:
            other = LIKELY_SIDES.get(word, by_name) if by_word is None else by_word
            if other != by_name and self.reading is None:
                raise AmbiguousWinner(
                    f"the winner {winner!r} is the name of agent {'A' if by_name else 'B'} here, "
                    "but can also stand for another outcome; give --winners names if the column "
                    "names agents, or --winners sides if it names their positions"
                )
            return by_name
        if by_word == 0.5 or (by_word is not None and self.reading != "names"):
            return by_word
        if winner in MISSING:
            raise MissingValue(self.column, winner)
        raise ValueError(self._unknown(winner, a, b))

    def _unknown(self, winner: str, a: str, b: str) -> str:
        """Never advises to give a side to what may be an agent's name, since agents swap sides."""
        known = ", ".join((a, b, *self.known_words))
        if _LIKE_A_SIDE.fullmatch(winner.casefold().replace("_", " ")):
            advice = "if it stands for a side or a tie, say so with --a-wins, --b-wins or --tie"
        else:
            advice = "if it means a tie, say so with --tie"
        return f"unknown winner {winner[:80]!r}; use one of: {known}; or, {advice}"


def _score_by_name(winner: str, a: str, b: str) -> float | None:
    """The exact spelling decides between two agents whose names look alike."""
    if winner in (a, b):
        return float(winner == a)
    is_a, is_b = key(winner) == key(a), key(winner) == key(b)
    return float(is_a) if is_a != is_b else None
