"""Half-widths of 95% intervals, in natural-log odds, for the agents of one tier."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, ndtri, stdtrit

from arena.rating.votes import UNNAMED, Floats, Indices, Mask, Votes, total

_QUANTILE = 0.975
# With three, a run of nothing but ties gets about the interval that the "rule of three" gives.
_PRIOR_VOTES = 3
# Past this share of the evidence, too little is left to tell how much people disagree.
_MAX_SHARE = 0.9


@dataclass(frozen=True)
class Margins:
    """`half_width` is NaN for the anchor and for agents whose rating `rests_on_one` participant."""

    half_width: Floats
    rests_on_one: Mask
    participants: int | None


def margins(votes: Votes, strengths: Floats, anchor: int | None) -> Margins:
    """Margins for each agent's distance from the anchor or, without one, from the tier's mean."""
    pairs = votes.pairs
    gap = strengths[pairs.a] - strengths[pairs.b]
    vote_variance = expit(gap) * expit(-gap)
    residual = votes.score_a - expit(gap)[votes.pair_of_vote]
    inverse = np.linalg.pinv(pairs.laplacian(pairs.count * vote_variance), hermitian=True)
    # Row i says how agent i's rating moves when any agent scores one point more than expected.
    response = inverse if anchor is None else inverse - inverse[anchor]

    meat = pairs.laplacian(_score_variance(votes, residual, vote_variance, inverse))
    half_width = ndtri(_QUANTILE) * np.sqrt(((response @ meat) * response).sum(axis=1))
    if anchor is not None:
        half_width[anchor] = np.nan

    rests_on_one = np.zeros(pairs.size, dtype=np.bool_)
    if (votes.participant == UNNAMED).all():
        return Margins(half_width, rests_on_one, None)
    clusters = _clusters(votes.participant)
    participants = int(clusters.max()) + 1
    if participants == 1:
        return Margins(half_width, rests_on_one, 1)

    cells = (clusters, votes.pair_of_vote)
    surplus = csr_array((residual, cells))
    information = csr_array((vote_variance[votes.pair_of_vote], cells))
    lone = _has_one_participant(votes, clusters)
    for agent in np.flatnonzero(~np.isnan(half_width)):
        effect = response[agent, pairs.a] - response[agent, pairs.b]
        share = information @ effect**2
        share /= share.sum()
        if lone[agent] or (anchor is not None and lone[anchor]) or share.max() > _MAX_SHARE:
            rests_on_one[agent], half_width[agent] = True, np.nan
        else:
            # A few people can agree by luck, which must not make their votes look less noisy.
            half_width[agent] = max(half_width[agent], _clustered(surplus @ effect, share))
    return Margins(half_width, rests_on_one, participants)


def _score_variance(
    votes: Votes, residual: Floats, vote_variance: Floats, inverse: Floats
) -> Floats:
    """The variance of each pair's total score, if votes are independent.

    Squared residuals notice that ties are less noisy than wins and losses, but shrink to zero where
    the fit passes through the votes. So they are blended with the variance of a vote that cannot
    tie, in proportion to the pair's leverage. With many votes this is the plain sandwich estimate.
    """
    pairs = votes.pairs
    a, b = pairs.a, pairs.b
    leverage = pairs.count * vote_variance * (inverse[a, a] + inverse[b, b] - 2 * inverse[a, b])
    prior = _PRIOR_VOTES * leverage
    squares = total(votes.pair_of_vote, residual**2) + prior * vote_variance
    return np.asarray(pairs.count * squares / (pairs.count - leverage + prior))


def _clustered(influence: Floats, share: Floats) -> float:
    """Bell and McCaffrey's variance correction and degrees of freedom, in their form for a mean.

    Each participant has an `influence` on the rating and a `share` of the evidence for it.
    For n equal shares this is the usual n / (n - 1) and a t quantile on n - 1 degrees of freedom.
    """
    variance = (influence**2 / (1 - share)).sum()
    weight = share**2 / (1 - share)
    freedom = 1 / ((share**2).sum() + weight.sum() ** 2 - (weight**2).sum())
    return float(stdtrit(freedom, _QUANTILE) * np.sqrt(variance))


def _clusters(participant: Indices) -> Indices:
    """Numbers the participants from zero. Each unnamed vote counts as another person's."""
    own = -1 - np.arange(len(participant))
    return np.unique(np.where(participant == UNNAMED, own, participant), return_inverse=True)[1]


def _has_one_participant(votes: Votes, clusters: Indices) -> Mask:
    size = len(votes.agents)
    seen = np.unique(np.concatenate([clusters * size + votes.a, clusters * size + votes.b]))
    return np.asarray(np.bincount(seen % size) == 1)
