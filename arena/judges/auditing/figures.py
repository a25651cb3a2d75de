"""The audit's figures for one set of pairs, with 95% intervals.

A pair's two verdicts are not independent, so the pair is the unit of every interval. Where the
labels name participants, the participant is.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from arena.judges.auditing.verdicts import JudgedPair, Outcome, Side, score_of
from arena.rating import Task, success_rates

# Listeners hardly notice a smaller difference in length.
_LONGER_BY = 1.1
# Each is the accuracy on the first kind of non-tie less that on the second.
_CONTRASTS = {
    "longer_bias": ("accuracy_when_longer", "accuracy_when_shorter"),
    "words_bias": ("accuracy_when_words_agree", "accuracy_when_words_mislead"),
    "transcript_gap": ("accuracy_when_cross", "accuracy_when_same"),
}
FIGURES = (
    *("accuracy", "tie_accuracy", "non_tie_accuracy"),
    *("accuracy_when_first", "accuracy_when_second", "consistency", "kappa"),
    *("answer_rate", "first_rate", "tie_rate", "true_tie_rate"),
    *("both_good_accuracy", "both_bad_accuracy"),
    *(name for contrast, parts in _CONTRASTS.items() for name in (contrast, *parts)),
)


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float
    pairs: int


@dataclass(frozen=True)
class Figures:
    """`unanswered` includes `abstained`. A figure with no pair to rest on is left out."""

    pairs: int
    unanswered: int
    abstained: int
    estimates: dict[str, Estimate]

    def as_json(self) -> dict[str, object]:
        found = self.estimates
        return {
            "pairs": self.pairs,
            "unanswered": self.unanswered,
            "abstained": self.abstained,
            **{name: found[name].value if name in found else None for name in FIGURES},
            "intervals": {
                name: {"low": found[name].low, "high": found[name].high, "pairs": found[name].pairs}
                for name in FIGURES
                if name in found
            },
        }


def measure(pairs: Sequence[JudgedPair]) -> Figures:
    """Every pair must have a truth."""
    trials: list[Task] = []
    sizes: Counter[str] = Counter()
    for number, pair in enumerate(pairs):
        participant = pair.labels.participant
        unit = f"participant {participant}" if participant else f"pair {number}"
        own = list(_trials(pair))
        trials += (Task(name, unit, "", hit) for name, hit in own)
        sizes.update({name for name, _ in own})
    # A share of hits with clustered trials is what a Task Success Rate is, too.
    estimates = {
        name: Estimate(share.rate, share.low, share.high, sizes[name])
        for name, share in success_rates(trials).items()
        if share.rate is not None and share.low is not None and share.high is not None
    }
    for name, (one, other) in _CONTRASTS.items():
        if one in estimates and other in estimates:
            estimates[name] = _difference(estimates[one], estimates[other])
    answered = [pair for pair in pairs if pair.outcomes]
    if answered and (kappa := _kappa(answered, estimates["accuracy"])):
        estimates["kappa"] = kappa
    abstained = sum("abstain" in (pair.verdict_ab, pair.verdict_ba) for pair in pairs)
    return Figures(len(answered), len(pairs) - len(answered), abstained, estimates)


def _trials(pair: JudgedPair) -> Iterator[tuple[str, bool]]:
    """Each figure to which the pair counts, and whether it is a hit there."""
    truth, outcomes = pair.labels.truth, pair.outcomes
    yield "answer_rate", bool(outcomes)
    if not outcomes or not truth:
        return
    if pair.has_both_orders:
        yield "consistency", score_of(outcomes["model_a"]) == score_of(outcomes["model_b"])
    yield "true_tie_rate", score_of(truth) == 0.5
    for played_first, outcome in outcomes.items():
        is_right, is_tie = score_of(outcome) == score_of(truth), score_of(outcome) == 0.5
        yield "accuracy", is_right
        yield "tie_rate", is_tie
        # In one order, a sound judge picks the first as often as the winner happens to be first.
        if not is_tie and pair.has_both_orders:
            yield "first_rate", outcome == played_first
        if score_of(truth) == 0.5:
            yield "tie_accuracy", is_right
            if truth != "tie":
                # A judge that was not asked which kind of tie cannot have named the wrong one.
                yield f"{truth}_accuracy", outcome in (truth, "tie")
            continue
        yield "non_tie_accuracy", is_right
        for condition in _conditions(pair, truth, played_first):
            yield f"accuracy_when_{condition}", is_right


def _conditions(pair: JudgedPair, winner: Outcome, played_first: str) -> Iterator[str]:
    yield "first" if winner == played_first else "second"
    if longer := _longer(pair):
        yield "longer" if winner == longer else "shorter"
    if favoured := pair.labels.words_favour:
        yield "words_agree" if winner == favoured else "words_mislead"
    if pair.labels.transcript:
        yield pair.labels.transcript


def _longer(pair: JudgedPair) -> Side | None:
    a, b = pair.seconds_a, pair.seconds_b
    if a is None or b is None or max(a, b) <= _LONGER_BY * min(a, b):
        return None
    return "model_a" if a > b else "model_b"


def _difference(one: Estimate, other: Estimate) -> Estimate:
    """Newcombe's interval, from the two shares' own."""
    gap = one.value - other.value
    below = math.hypot(one.value - one.low, other.high - other.value)
    above = math.hypot(one.high - one.value, other.value - other.low)
    return Estimate(gap, gap - below, gap + above, one.pairs + other.pairs)


def _kappa(pairs: Sequence[JudgedPair], accuracy: Estimate) -> Estimate | None:
    """Cohen's kappa over A, B and tie. Its interval is the accuracy's, on kappa's scale."""
    truths = Counter(score_of(pair.labels.truth) for pair in pairs if pair.labels.truth)
    verdicts = Counter(score_of(outcome) for pair in pairs for outcome in pair.outcomes.values())
    chance = sum(truths[s] * verdicts[s] for s in truths) / (truths.total() * verdicts.total())
    if chance == 1:
        return None
    value, low, high = (
        max((share - chance) / (1 - chance), -1.0)
        for share in (accuracy.value, accuracy.low, accuracy.high)
    )
    return Estimate(value, low, high, len(pairs))
