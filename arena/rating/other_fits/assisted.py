"""People's ratings, made more precise by a judge: prediction-powered inference.

The judge scores many battles, and people vote on a random subset. If the judge says that the
voted battles of a pair happened to go better for A than all of that pair's battles did, the votes
are corrected by `weight` times that rng. Only the judge's differences within a pair are used, so
a liking for one agent cancels, and the target stays the people's rating. The weight is tuned to
the data and is near zero for a useless judge (Angelopoulos, Duchi and Zrnic's PPI++, with each
pair as a stratum).
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from arena.rating.fit import fit_strengths
from arena.rating.intervals import MEAN, Sandwich, margins
from arena.rating.leaderboard import rate
from arena.rating.model import Comparison, Rating, Ratings
from arena.rating.scale import BASE_ELO, ELO_PER_LOGIT
from arena.rating.votes import Floats, Mask, Votes, total

# With fewer, a weight fits the noise and the intervals come out too narrow.
MIN_SHARED = 30


@dataclass(frozen=True, slots=True)
class Judged:
    """One battle. Each score is A's share of the point, or None if there is none."""

    agent_a: str
    agent_b: str
    judge: float | None
    human: float | None = None
    participant: str | None = None


@dataclass(frozen=True)
class Assistance:
    """What the judge did for one linked group.

    `votes_saved` is the share of the votes that people alone would need for this precision.
    """

    group: int
    weight: float
    votes_saved: float


@dataclass(frozen=True)
class AssistedRatings:
    ratings: tuple[Rating, ...]
    warnings: tuple[str, ...]
    assistance: tuple[Assistance, ...]


@dataclass(frozen=True)
class _Fit:
    strengths: Floats
    half_widths: Floats
    weight: float


def assisted(battles: Iterable[Judged]) -> AssistedRatings:
    """Rates the agents that people voted on. Their votes must be a random subset of each pair's."""
    battles = list(battles)
    people = rate(
        Comparison(b.agent_a, b.agent_b, b.human, b.participant)
        for b in battles
        if b.human is not None
    )
    ratings: list[Rating] = []
    warnings, assistance = list(people.warnings), []
    agents = {name for b in battles for name in (b.agent_a, b.agent_b)}
    if unvoted := sorted(agents - {rating.agent for rating in people.ratings}):
        warnings.append(f"No person has voted on {', '.join(unvoted)}, so there is no rating.")
    for group in sorted({rating.group for rating in people.ratings}):
        own = {rating.agent: rating for rating in people.ratings if rating.group == group}
        fit = _assist([b for b in battles if b.agent_a in own and b.agent_b in own])
        if isinstance(fit, str):
            where = f" in group {group}" if len(own) < len(people.ratings) else ""
            warnings.append(f"The judge is not used{where}: {fit}.")
            ratings += own.values()
            continue
        improved = _improve([own[name] for name in sorted(own)], fit)
        ratings += sorted(improved, key=lambda rating: (-round(rating.elo, 9), rating.agent))
        before, after = _squared_widths(own.values()), _squared_widths(improved)
        assistance.append(Assistance(group, fit.weight, 1 - after / before if before else 0.0))
    return AssistedRatings(tuple(ratings), tuple(warnings), tuple(assistance))


def judge_alone(battles: Iterable[Judged]) -> Ratings:
    """The judge's own ratings, with all its biases. A battle counts once, as one vote."""
    frame, _, judge = _arrays([b for b in battles if b.judge is not None])
    return rate(replace(frame, score_a=judge))


def _arrays(battles: list[Judged]) -> tuple[Votes, Floats, Floats]:
    """Who met whom, then the people's and the judge's scores, with NaN for none."""
    # With every score a win for A, `score_a` tells which battles `Votes` has turned round.
    frame = Votes.of(Comparison(b.agent_a, b.agent_b, 1, b.participant) for b in battles)
    scores = np.array([(b.human, b.judge) for b in battles], dtype=np.float64).reshape(-1, 2).T
    human, judge = np.where(frame.score_a == 1, scores, 1 - scores)
    return frame, human, judge


def _assist(battles: list[Judged]) -> _Fit | str:
    """The fit, or the reason why there is none."""
    frame, human, judge = _arrays(battles)
    voted, judged = ~np.isnan(human), ~np.isnan(judge)
    votes = replace(frame, score_a=human).only(voted)
    if (voted & judged).sum() < MIN_SHARED:
        return f"fewer than {MIN_SHARED} battles have both a vote and a verdict"
    if not (judged & ~voted).any():
        return "every battle that it judged has a vote already"
    if votes.tiers().any():
        return "the votes leave some gap without a finite estimate"

    rng = np.where(judged, judge - _pair_means(frame, judge, judged), 0)
    residual = Sandwich(votes, fit_strengths(votes, votes.tiers())).residual
    spread = float(rng[voted] @ rng[voted])
    weight = float(np.clip(residual @ rng[voted] / spread, 0, 1)) if spread > 1e-9 else 0.0
    corrected = replace(votes, score_a=votes.score_a - weight * rng[voted])
    try:
        strengths = fit_strengths(corrected, votes.tiers())
    except (ArithmeticError, np.linalg.LinAlgError):
        return "the corrected votes leave some gap without a finite estimate"
    # Every judged battle moves its pair's mean, and with it each of that pair's votes.
    pull = weight * rng * _pair_means(frame, voted.astype(np.float64), judged)
    return _Fit(strengths, _half_widths(corrected, strengths, frame, voted, pull), weight)


def _pair_means(frame: Votes, values: Floats, among: Mask) -> Floats:
    """For each battle, the mean over the chosen battles of its pair."""
    pair = frame.pair_of_vote
    count = np.maximum(total(pair, among.astype(np.float64)), 1)
    return np.asarray((total(pair, np.where(among, values, 0)) / count)[pair])


def _half_widths(
    corrected: Votes, strengths: Floats, frame: Votes, voted: Mask, pull: Floats
) -> Floats:
    """The margins of the corrected votes, plus the noise in the judge's own means."""
    sandwich, base = Sandwich(corrected, strengths), margins(corrected, strengths)
    residual = np.zeros(len(voted))
    residual[voted] = sandwich.residual
    squares = total(frame.pair_of_vote, (residual + pull) ** 2 - residual**2)
    added = sandwich.variances(frame.pairs.laplacian(squares))
    widened = replace(base, independent=np.sqrt(base.independent**2 + added))
    if base.clustered.any():
        both, alone = (
            np.asarray(sum(block.T @ block for block in frame.per_cluster(surplus)))
            for surplus in (residual + pull, residual)
        )
        added = sandwich.variances(both - alone)
        widened = replace(widened, clustered=np.sqrt(base.clustered**2 + added))
    return widened.half_width()[:MEAN, MEAN]


def _improve(ratings: list[Rating], fit: _Fit) -> list[Rating]:
    """Claims about ranks belong to the people's own fit, so they are dropped."""
    improved = []
    for old, strength, width in zip(ratings, fit.strengths, fit.half_widths, strict=True):
        elo, margin = BASE_ELO + ELO_PER_LOGIT * float(strength), ELO_PER_LOGIT * float(width)
        low, high = (None, None) if np.isnan(margin) else (elo - margin, elo + margin)
        improved.append(Rating(old.agent, elo, low, high, old.votes, old.provisional, old.group))
    return improved


def _squared_widths(ratings: Iterable[Rating]) -> float:
    return sum((r.high - r.low) ** 2 for r in ratings if r.low is not None and r.high is not None)
