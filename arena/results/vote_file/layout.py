"""Which columns hold the votes, and which words stand for a side or a tie."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from arena.results.vote_file import limits
from arena.results.vote_file.columns import Columns
from arena.results.vote_file.winners import LIKELY_SIDES, Reading, Winners
from arena.tabular.cells import key
from arena.tabular.shape import Place, TableError

_SIDES = (("model_a", "model_b"), ("left", "right"), ("model1", "model2"))
_WINNER_AND_LOSER = (
    ("winner", "loser"),
    ("winner_model", "loser_model"),
    ("winner_name", "loser_name"),
    ("winner_id", "loser_id"),
)
_WINNER = ("winner", "preference")
_TIE = ("tie", "is_tie", "winner_tie", "tied", "draw", "is_draw")
_PARTICIPANT = ("judge", "worker", "participant")
_WEIGHT = ("weight", "weights", "count")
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
    loser_column: str | None = None
    weight_column: str | None = None
    has_weights: bool = True
    reading: Reading | None = None
    skips_missing: bool = False
    noun = "vote"
    sheet_advice = "choose one with --sheet"

    def __post_init__(self) -> None:
        if (self.a_column is None) != (self.b_column is None):
            raise ValueError("name the columns of both agents, or of neither")
        if self.loser_column and self.a_column:
            raise ValueError("give --loser-column or --a-column and --b-column, not both")
        if self.weight_column and not self.has_weights:
            raise ValueError("give --weight-column or --no-weights, not both")
        for kind, groups in (
            ("column", [[name] for name in self._named_columns]),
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
    def max_rows(self) -> int:
        return limits.MAX_VOTES

    def count_known(self, names: Iterable[str]) -> int:
        """How much a row looks like the header. A loser's column also tells who won."""
        keys = set(map(key, names))
        pairs = self._winners_and_losers
        known = (*self._sides, *pairs, self._winners, self._participants)
        count = len(keys & {key(name) for group in known for name in group})
        has_pair = any(key(winner) in keys and key(loser) in keys for winner, loser in pairs)
        return count + 1 if has_pair else count

    def columns(self, names: Sequence[str], place: Place | None) -> Columns:
        header = _Header(tuple(map(str.strip, names)), place)
        a, b, winner = self._agents_and_winner(header)
        for option, name in (
            ("--participant-column", self.participant_column),
            ("--weight-column", self.weight_column),
        ):
            if name and header.find(name) is None:
                raise header.missing(repr(name), option)
        words = (header.names[a], header.names[b], *_TIES, *self.a_wins, *self.b_wins, *self.ties)
        column = header.names[a if winner is None else winner]
        # The usual winner columns mark their own ties.
        needs_tie_column = winner is None or self.winner_column
        columns = Columns(
            Winners(self._scores, self.reading, column, words),
            header.names,
            a,
            b,
            winner,
            tie=header.find(*self._usual(_TIE)) if needs_tie_column else None,
            participant=header.find(*self._participants),
            weight=header.find(*self._weights),
        )
        for index in columns.used:
            if columns.used.count(index) > 1:
                raise TableError(place, f"the column {names[index]!r} is given two meanings")
        return columns

    def _agents_and_winner(self, header: "_Header") -> tuple[int, int, int | None]:
        options = "--a-column and --b-column"
        sides = header.find_pairs(self._sides)
        if len(sides) > 1:
            both = " and ".join(f"{header.names[a]}/{header.names[b]}" for a, b in sides)
            raise TableError(
                header.place, f"names the agents in both {both}; choose with {options}"
            )
        winner = header.find(*self._winners)
        if sides and winner is not None and winner not in sides[0]:
            return *sides[0], winner
        if pairs := header.find_pairs(self._winners_and_losers):
            return *pairs[0], None
        if sides and winner is None:
            raise header.missing(" or ".join(map(repr, self._winners)), "--winner-column")
        if sides:
            return *sides[0], winner
        for a, b in self._sides:
            if header.find(a, b) is not None:
                raise header.missing(repr(a if header.find(a) is None else b), options)
        wanted = " or ".join(
            "/".join(pair) for pair in (*self._sides, *self._winners_and_losers[:1])
        )
        raise header.missing(f"pair {wanted}", f"{options}, or --winner-column and --loser-column")

    @property
    def _named_columns(self) -> list[str]:
        agents = (self.a_column, self.b_column, self.winner_column, self.loser_column)
        names = (*agents, self.participant_column, self.weight_column)
        return [name for name in names if name is not None]

    def _usual(self, names: Sequence[str]) -> Sequence[str]:
        """Those of the usual names to which the user has given no other meaning."""
        taken = set(map(key, self._named_columns))
        return [name for name in names if key(name) not in taken]

    @property
    def _sides(self) -> Sequence[tuple[str, str]]:
        if self.a_column and self.b_column:
            return [(self.a_column, self.b_column)]
        return [] if self.loser_column else _SIDES

    @property
    def _winners_and_losers(self) -> Sequence[tuple[str, str]]:
        if self.loser_column:
            return [(winner, self.loser_column) for winner in self._winners]
        named = {key(name) for name in (self.a_column, self.b_column, self.winner_column) if name}
        return [pair for pair in _WINNER_AND_LOSER if named <= set(map(key, pair))]

    @property
    def _winners(self) -> Sequence[str]:
        return [self.winner_column] if self.winner_column else _WINNER

    @property
    def _participants(self) -> Sequence[str]:
        return [self.participant_column] if self.participant_column else self._usual(_PARTICIPANT)

    @property
    def _weights(self) -> Sequence[str]:
        if self.weight_column:
            return [self.weight_column]
        return self._usual(_WEIGHT) if self.has_weights else []

    @cached_property
    def _scores(self) -> dict[str, float]:
        """Later entries win, so what the user says overrides the usual meaning."""
        meanings = [(tie, 0.5) for tie in _TIES]
        if self.reading == "sides" and not (self.a_wins or self.b_wins):
            meanings += LIKELY_SIDES.items()
        for a, b in (*_SIDES, *self._sides):
            meanings += [(a, 1.0), (b, 0.0)]
        for words, score in ((self.a_wins, 1.0), (self.b_wins, 0.0), (self.ties, 0.5)):
            meanings += [(word, score) for word in words]
        return {key(word): score for word, score in meanings}


@dataclass(frozen=True)
class _Header:
    names: tuple[str, ...]
    place: Place | None

    @cached_property
    def _keys(self) -> list[str]:
        return [key(name) for name in self.names]

    def find(self, *choices: str) -> int | None:
        """The position of the first of the choices that the header has."""
        for choice in choices:
            if self._keys.count(key(choice)) > 1:
                raise TableError(self.place, f"has more than one {choice!r} column")
            if key(choice) in self._keys:
                return self._keys.index(key(choice))
        return None

    def find_pairs(self, pairs: Iterable[tuple[str, str]]) -> list[tuple[int, int]]:
        found = [(self.find(a), self.find(b)) for a, b in pairs]
        return [(a, b) for a, b in found if a is not None and b is not None]

    def missing(self, wanted: str, options: str) -> TableError:
        found = ", ".join(repr(name[:40]) for name in self.names[:20]) or "nothing"
        return TableError(
            self.place, f"is missing the column {wanted}; found {found}; name yours with {options}"
        )
