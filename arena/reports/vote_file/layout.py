"""Which columns hold the votes, and what the winner values mean."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from arena.rating import Comparison
from arena.tabular.cells import cell_text, key, participant_name
from arena.tabular.shape import TableError

_SIDES = (("model_a", "model_b"), ("left", "right"), ("model1", "model2"))
_WINNER = ("winner", "preference")
_PARTICIPANT = ("judge", "worker", "participant")
_TIES = ("tie", "tie (bothbad)", "both_bad")


@dataclass(frozen=True)
class Layout:
    """Names for a file that does not use the usual ones.

    A column named here replaces the usual names. Winner values are added to the usual ones.
    """

    a_column: str | None = None
    b_column: str | None = None
    winner_column: str | None = None
    participant_column: str | None = None
    a_wins: tuple[str, ...] = ()
    b_wins: tuple[str, ...] = ()
    ties: tuple[str, ...] = ()
    sheet: str | None = None
    noun = "vote"
    sheet_advice = "choose one with --sheet"

    def __post_init__(self) -> None:
        if (self.a_column is None) != (self.b_column is None):
            raise ValueError("name the columns of both agents, or of neither")
        columns = (self.a_column, self.b_column, self.winner_column, self.participant_column)
        meanings = [[name] for name in columns if name is not None]
        for kind, groups in (
            ("column", meanings),
            ("winner value", [self.a_wins, self.b_wins, self.ties]),
        ):
            seen: set[str] = set()
            for group in groups:
                for word in group:
                    if not key(word):
                        raise ValueError(f"a {kind} cannot be empty")
                    if key(word) in seen:
                        raise ValueError(f"the {kind} {word!r} is given two meanings")
                seen.update(map(key, group))

    @property
    def sides(self) -> Sequence[tuple[str, str]]:
        return [(self.a_column, self.b_column)] if self.a_column and self.b_column else _SIDES

    @property
    def winners(self) -> Sequence[str]:
        return [self.winner_column] if self.winner_column else _WINNER

    @property
    def participants(self) -> Sequence[str]:
        if self.participant_column:
            return [self.participant_column]
        taken = {key(name or "") for name in (self.a_column, self.b_column, self.winner_column)}
        return [name for name in _PARTICIPANT if key(name) not in taken]

    @cached_property
    def scores(self) -> dict[str, float]:
        """Later entries win, so what the user says overrides the usual meaning."""
        meanings = [(tie, 0.5) for tie in _TIES]
        for a, b in (*_SIDES, *self.sides):
            meanings += [(a, 1.0), (b, 0.0)]
        for words, score in ((self.a_wins, 1.0), (self.b_wins, 0.0), (self.ties, 0.5)):
            meanings += [(word, score) for word in words]
        return {key(word): score for word, score in meanings}

    def count_known(self, names: Iterable[str]) -> int:
        """How much a row looks like the header."""
        known = [name for names in (*self.sides, self.winners, self.participants) for name in names]
        return len(set(map(key, names)) & set(map(key, known)))

    def columns(self, names: Sequence[str], place: int | str | None) -> "Columns":
        keys = [key(name) for name in names]

        def find(*choices: str) -> int | None:
            for choice in choices:
                if keys.count(key(choice)) > 1:
                    raise TableError(place, f"has more than one {choice!r} column")
                if key(choice) in keys:
                    return keys.index(key(choice))
            return None

        def missing(wanted: str, options: str) -> TableError:
            found = ", ".join(repr(name[:40]) for name in names[:20]) or "nothing"
            return TableError(
                place, f"is missing the column {wanted}; found {found}; name yours with {options}"
            )

        found = [(find(a), find(b)) for a, b in self.sides]
        complete = [(a, b) for a, b in found if a is not None and b is not None]
        options = "--a-column and --b-column"
        if len(complete) > 1:
            both = " and ".join(f"{names[a]}/{names[b]}" for a, b in complete)
            raise TableError(place, f"names the agents in both {both}; choose with {options}")
        if not complete:
            for (name_a, name_b), (a, b) in zip(self.sides, found, strict=True):
                if a is not None or b is not None:
                    raise missing(repr(name_a if a is None else name_b), options)
            raise missing("pair " + " or ".join("/".join(side) for side in self.sides), options)
        winner = find(*self.winners)
        if winner is None:
            raise missing(" or ".join(map(repr, self.winners)), "--winner-column")
        participant = find(*self.participants)
        if participant is None and self.participant_column:
            raise missing(repr(self.participant_column), "--participant-column")
        columns = Columns(self, tuple(map(str.strip, names)), *complete[0], winner, participant)
        for index in columns.used:
            if columns.used.count(index) > 1:
                raise TableError(place, f"the column {names[index]!r} is given two meanings")
        return columns


@dataclass(frozen=True)
class Columns:
    """Where one header keeps the parts of a vote."""

    layout: Layout
    names: tuple[str, ...]
    a: int
    b: int
    winner: int
    participant: int | None

    @property
    def used(self) -> list[int]:
        return [i for i in (self.a, self.b, self.winner, self.participant) if i is not None]

    def comparison(self, cells: Sequence[object]) -> Comparison:
        """Raises ValueError if the vote is unclear."""
        a, b = self._required(cells, self.a), self._required(cells, self.b)
        score = self.score(self._required(cells, self.winner))
        judge = "" if self.participant is None else self._text(cells, self.participant)
        return Comparison(a, b, score, participant_name(judge) or None)

    def score(self, winner: str) -> float:
        layout = self.layout
        score = layout.scores.get(key(winner))
        if score is None:
            sides = (self.names[self.a], self.names[self.b])
            known = ", ".join((*sides, *_TIES, *layout.a_wins, *layout.b_wins, *layout.ties))
            raise ValueError(
                f"unknown winner {winner[:80]!r}; use one of: {known}; "
                "or say what it means with --a-wins, --b-wins or --tie"
            )
        return score

    def _text(self, cells: Sequence[object], index: int) -> str:
        return cell_text(cells[index], self.names[index]) if index < len(cells) else ""

    def _required(self, cells: Sequence[object], index: int) -> str:
        if text := self._text(cells, index):
            return text
        raise ValueError(f"{self.names[index]!r} is empty; fill it in or remove the vote")
