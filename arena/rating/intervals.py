"""How sure the gaps between the agents of one tier are, in natural-log odds."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, ndtri, stdtrit

from arena.rating.clustering import QUANTILE, Evidence
from arena.rating.votes import UNNAMED, Floats, Mask, Pairs, Votes, renumber, total

# The last row and column of every matrix here stand for the tier's mean.
MEAN = -1
# With three, a run of nothing but ties gets about the interval that the "rule of three" gives.
PRIOR_VOTES = 3
# Weighing one participant costs a matrix of agents by agents. Only the heaviest are worth it.
_MOST_WEIGHED = 200
_LEAST_WEIGHED = 20
_CELLS_TO_WEIGH = 2_000_000


@dataclass(frozen=True)
class Margins:
    """Standard errors of every gap. They mean nothing where a gap `rests_on_one` participant."""

    independent: Floats
    clustered: Floats
    freedom: Floats
    rests_on_one: Mask
    participants: int | None

    def half_width(self, quantile: float = QUANTILE) -> Floats:
        """NaN where there is no interval."""
        # A few people can agree by chance, which must not make their votes look less noisy.
        width = ndtri(quantile) * self.independent
        if self.clustered.any():
            width = np.maximum(width, stdtrit(self.freedom, quantile) * self.clustered)
        width[self.rests_on_one] = np.nan
        np.fill_diagonal(width, np.nan)
        return np.asarray(width)


class Sandwich:
    """How the ratings of one tier respond to its votes."""

    def __init__(self, votes: Votes, strengths: Floats) -> None:
        self.votes, pairs = votes, votes.pairs
        gap = strengths[pairs.a] - strengths[pairs.b]
        self.vote_variance = expit(gap) * expit(-gap)
        self.residual = votes.score_a - expit(gap)[votes.pair_of_vote]
        hessian = pairs.laplacian(pairs.count * self.vote_variance)
        # Adding a constant makes the matrix invertible and changes no gap.
        level = np.trace(hessian) / pairs.size**2
        inverse = np.linalg.inv(hessian + level) - 1 / (level * pairs.size**2)
        # Row i says how agent i's rating moves when any agent scores one point more than expected.
        self.response = np.vstack([inverse, np.zeros(pairs.size)])
        self.inverse = inverse

    def variances(self, meat: Floats) -> Floats:
        return of_gaps(self.response @ meat @ self.response.T)

    def independent(self) -> Floats:
        scores = _score_variance(self.votes, self.residual, self.vote_variance, self.inverse)
        return self.variances(self.votes.pairs.laplacian(scores))

    def clustered(self) -> Floats:
        """The textbook estimate, before any correction for few participants."""
        blocks = self.votes.per_cluster(self.residual)
        return self.variances(np.asarray(sum(block.T @ block for block in blocks)))

    def leverage(self) -> Floats:
        """For each participant, a ceiling on their share of the evidence for any gap."""
        votes, pairs = self.votes, self.votes.pairs
        per_vote = self.vote_variance * of_gaps(self.inverse)[pairs.a, pairs.b]
        return total(votes.clusters, per_vote[votes.pair_of_vote])


def margins(votes: Votes, strengths: Floats) -> Margins:
    sandwich = Sandwich(votes, strengths)
    independent = np.sqrt(sandwich.independent())
    participants = None if (votes.participant == UNNAMED).all() else int(votes.clusters.max()) + 1
    if participants in (None, 1):
        nothing = np.zeros_like(independent)
        return Margins(independent, nothing, nothing, nothing > 0, participants)

    evidence = _weigh(sandwich)
    lone = np.append(_has_one_participant(votes), False)
    rests_on_one = evidence.rests_on_one() | lone | lone[:, None]
    np.fill_diagonal(rests_on_one, False)
    return Margins(
        independent, np.sqrt(evidence.variance), evidence.freedom(), rests_on_one, participants
    )


def of_gaps(covariance: Floats) -> Floats:
    """The variance of every difference."""
    own = np.diag(covariance)
    return np.asarray(np.maximum(own + own[:, None] - 2 * covariance, 0))


def _weigh(sandwich: Sandwich) -> Evidence:
    """Weighs the participants with most leverage one by one, and the rest as if all were alike."""
    votes, leverage = sandwich.votes, sandwich.leverage()
    size = len(votes.agents)
    limit = int(np.clip(_CELLS_TO_WEIGH // size**2, _LEAST_WEIGHED, _MOST_WEIGHED))
    heavy, light = np.split(np.argsort(-leverage, kind="stable"), [limit])
    rows = np.flatnonzero(np.isin(votes.clusters, heavy, kind="table"))
    # NumPy sorts short integers in linear time.
    place = np.zeros(len(leverage), dtype=np.int16)
    place[heavy] = np.arange(len(heavy))
    rows = rows[np.argsort(place[votes.clusters[rows]], kind="stable")]

    whole = of_gaps(np.pad(sandwich.inverse, (0, 1))) + np.eye(size + 1)
    evidence = Evidence(whole.shape)
    squares_left, share_left = sandwich.clustered(), np.ones_like(whole)
    for own in np.split(rows, np.flatnonzero(np.diff(votes.clusters[rows])) + 1):
        ends = np.concatenate([votes.a[own], votes.b[own]])
        met, (a, b) = np.flatnonzero(np.bincount(ends)), renumber(ends).reshape(2, -1)
        response, residual = sandwich.response[:, met], sandwich.residual[own]
        influence = response @ (total(a, residual, len(met)) - total(b, residual, len(met)))
        theirs = Pairs(len(met), a, b, votes.score_a[own], np.ones(len(own)))
        information = theirs.laplacian(sandwich.vote_variance[votes.pair_of_vote[own]])
        squares = (influence - influence[:, None]) ** 2
        share = of_gaps(response @ information @ response.T) / whole
        evidence.add(squares, share)
        squares_left, share_left = squares_left - squares, share_left - share
    if len(light):
        crowd = float(leverage[light].sum() ** 2 / (leverage[light] ** 2).sum())
        evidence.add(np.maximum(squares_left, 0) / crowd, np.maximum(share_left, 0) / crowd, crowd)
    return evidence


def _score_variance(
    votes: Votes, residual: Floats, vote_variance: Floats, inverse: Floats
) -> Floats:
    """The variance of each pair's total score, if votes are independent.

    Squared residuals notice that ties are less noisy than wins and losses, but shrink to zero where
    the fit passes through the votes. So they are blended with the variance of a vote that cannot
    tie, in proportion to the pair's leverage. With many votes this is the plain sandwich estimate.
    """
    pairs = votes.pairs
    leverage = pairs.count * vote_variance * of_gaps(inverse)[pairs.a, pairs.b]
    prior = PRIOR_VOTES * leverage
    squares = total(votes.pair_of_vote, residual**2) + prior * vote_variance
    return np.asarray(pairs.count * squares / (pairs.count - leverage + prior))


def _has_one_participant(votes: Votes) -> Mask:
    size = len(votes.agents)
    lowest, highest = np.full(size, len(votes.clusters)), np.full(size, -1)
    for side in (votes.a, votes.b):
        np.minimum.at(lowest, side, votes.clusters)
        np.maximum.at(highest, side, votes.clusters)
    return np.asarray(lowest == highest)
