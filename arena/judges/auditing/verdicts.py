"""A judge's two verdicts on a pair, beside what is known about that pair, and the file of them."""

import contextlib
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, TypeVar, get_args

from arena.base.problems import InputError
from arena.tabular.cells import MISSING, key, participant_name
from arena.tabular.named import NamedTable

Word = TypeVar("Word", bound=str)
Side = Literal["model_a", "model_b"]
Tie = Literal["tie", "both_good", "both_bad"]
Outcome = Literal[Side, Tie]
Opinion = Literal["first", "second", Tie, "abstain", "unanswered"]
Transcript = Literal["same", "cross"]

MAX_PAIRS = 100_000
MAX_DIMENSIONS = 100
MAX_AGENTS = 1000
UNLABELLED = "unlabelled"
LABEL_COLUMNS = ("model_a", "model_b", "dimension", "transcript", "words_favour", "participant")

_SYNONYMS = {key("tie (bothbad)"): key("both_bad")}
_SCORES = {"model_a": 1.0, "model_b": 0.0}
_TABLE = NamedTable(
    "verdict",
    ("pair", "truth", "verdict_ab"),
    ("verdict_ba", *LABEL_COLUMNS, "seconds_a", "seconds_b"),
    MAX_PAIRS,
)


@dataclass(frozen=True, slots=True)
class Labels:
    """`words_favour` is the side that someone who only read the transcripts would choose."""

    pair: str
    truth: Outcome | None
    model_a: str = ""
    model_b: str = ""
    dimension: str = ""
    transcript: Transcript | None = None
    words_favour: Side | None = None
    participant: str | None = None


@dataclass(frozen=True, slots=True)
class JudgedPair:
    """In `verdict_ab` A was played first, and in `verdict_ba` B. None is an order never asked."""

    labels: Labels
    verdict_ab: Opinion | None
    verdict_ba: Opinion | None
    seconds_a: float | None = None
    seconds_b: float | None = None

    @property
    def has_both_orders(self) -> bool:
        return self.verdict_ab is not None and self.verdict_ba is not None

    @property
    def outcomes(self) -> dict[Side, Outcome]:
        """What each verdict says of A and B, by the side that was played first.

        Empty unless every order that was asked was answered.
        """
        orders: tuple[tuple[Opinion | None, Side, Side], ...] = (
            (self.verdict_ab, "model_a", "model_b"),
            (self.verdict_ba, "model_b", "model_a"),
        )
        outcomes: dict[Side, Outcome] = {}
        for verdict, first, second in orders:
            if verdict in ("abstain", "unanswered"):
                return {}
            if verdict == "first":
                outcomes[first] = first
            elif verdict == "second":
                outcomes[first] = second
            elif verdict:
                outcomes[first] = verdict
        return outcomes

    @property
    def score_a(self) -> float | None:
        """The mean of both orders, in which a liking for one position cancels."""
        outcomes = self.outcomes.values()
        return sum(map(score_of, outcomes)) / 2 if len(outcomes) == 2 else None


def score_of(outcome: Outcome) -> float:
    """A's share of the point. Both kinds of tie are one outcome here."""
    return _SCORES.get(outcome, 0.5)


def read_verdicts(path: Path, needs_agents: bool = False) -> list[JudgedPair]:
    labels_of, agents = label_reader(), set[str]()

    def parse(row: Mapping[str, str]) -> JudgedPair:
        if row["truth"] in MISSING:
            raise ValueError(f"'truth' is empty; fill it in, or write {UNLABELLED!r}")
        if needs_agents and not (row["model_a"] and row["model_b"]):
            raise ValueError("a rating needs the agents' names in 'model_a' and 'model_b'")
        if needs_agents and row["model_a"] == row["model_b"]:
            raise ValueError(f"{row['model_a']!r} is compared with itself")
        agents.update((row["model_a"], row["model_b"]))
        if needs_agents and len(agents) > MAX_AGENTS:
            raise ValueError(f"has more agents than the limit of {MAX_AGENTS:,}")
        verdicts: tuple[Opinion, ...] = get_args(Opinion)
        return JudgedPair(
            labels_of(row),
            one_of(row, "verdict_ab", verdicts) or "unanswered",
            one_of(row, "verdict_ba", verdicts) or "unanswered",
            _seconds(row, "seconds_a"),
            _seconds(row, "seconds_b"),
        )

    pairs = _TABLE.read(path, parse)
    verdicts_per_pair = {2 - (p.verdict_ab, p.verdict_ba).count("unanswered") for p in pairs}
    if max(verdicts_per_pair) != 1:
        return pairs
    if needs_agents:
        cause = (
            "has each pair's verdict in one order only. A rating needs both 'verdict_ab' and "
            "'verdict_ba', or a judge's liking for one position would rank the agents"
        )
        raise InputError.at(path, None, cause)
    return list(map(_in_one_order, pairs))


def _in_one_order(pair: JudgedPair) -> JudgedPair:
    """Where no pair has two verdicts, the judge was asked once, and did not fail to answer."""
    if pair.verdict_ba == "unanswered":
        return replace(pair, verdict_ba=None)
    return replace(pair, verdict_ab=None)


def label_reader() -> Callable[[Mapping[str, str]], Labels]:
    """Reads the labels of one file's rows, and refuses a pair that comes twice."""
    seen: set[tuple[str, ...]] = set()
    dimensions: set[str] = set()

    def read(row: Mapping[str, str]) -> Labels:
        if not row["pair"]:
            raise ValueError("'pair' is empty; give each pair a name or a number")
        dimension = row["dimension"].casefold()
        if (name := (row["pair"], dimension, row["model_a"], row["model_b"])) in seen:
            raise ValueError(f"the pair {row['pair'][:80]!r} comes twice; remove or rename one")
        seen.add(name)
        dimensions.add(dimension)
        if len(dimensions) > MAX_DIMENSIONS:
            raise ValueError(f"has more dimensions than the limit of {MAX_DIMENSIONS}")
        is_labelled = key(row["truth"]) not in (UNLABELLED, "unlabeled")
        return Labels(
            row["pair"],
            one_of(row, "truth", get_args(Outcome)) if is_labelled else None,
            row["model_a"],
            row["model_b"],
            dimension,
            one_of(row, "transcript", get_args(Transcript)),
            one_of(row, "words_favour", get_args(Side)),
            participant_name(row["participant"]) or None,
        )

    return read


def one_of(row: Mapping[str, str], column: str, words: tuple[Word, ...]) -> Word | None:
    """None for an empty cell."""
    if row[column] in MISSING:
        return None
    given = key(row[column])
    for word in words:
        if key(word) == _SYNONYMS.get(given, given):
            return word
    raise ValueError(f"unknown {column} {row[column][:80]!r}; use one of: {', '.join(words)}")


def _seconds(row: Mapping[str, str], column: str) -> float | None:
    if row[column] in MISSING:
        return None
    with contextlib.suppress(ValueError):
        if 0 <= (seconds := float(row[column].replace(",", "."))) < math.inf:
            return seconds
    raise ValueError(f"{column!r} must be a number of seconds, not {row[column][:80]!r}")
