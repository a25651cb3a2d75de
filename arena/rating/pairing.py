"""Which pair of agents the next vote should compare."""

from collections.abc import Iterable

import numpy as np
from scipy.special import expit

from arena.rating.intervals import of_gaps
from arena.rating.model import Comparison
from arena.rating.other_fits.regression import Regression, minimise
from arena.rating.scale import ELO_PER_LOGIT
from arena.rating.votes import Floats, Pairs, Votes

# Before any vote, an agent is taken to lie about 200 points from the mean. No rating uses this.
_PRIOR_PRECISION = (ELO_PER_LOGIT / 200) ** 2
# This share of battles is spread evenly, so that a wrong early guess cannot hide a pair.
_EVEN_SHARE = 0.1
# Gains differ little between pairs. At 8, a batch of battles crowds onto one and does worse.
_SHARPNESS = 4


def pair_chances(
    agents: Iterable[str], comparisons: Iterable[Comparison] | Votes
) -> dict[tuple[str, str], float]:
    """Favours pairs whose next vote would most reduce the total variance of these agents' ratings.

    Votes on other agents, such as retired ones, still count as evidence.
    """
    names = sorted(set(agents))
    if len(names) < 2:
        return {}
    votes = Votes.of(comparisons)
    everyone = [*votes.agents, *sorted(set(names) - set(votes.agents))]
    chosen = [everyone.index(name) for name in names]
    strengths, covariance = _posterior(votes.pairs, len(everyone))
    strengths, covariance = strengths[chosen], covariance[np.ix_(chosen, chosen)]

    a, b = np.triu_indices(len(names), 1)
    gap = strengths[a] - strengths[b]
    information = expit(gap) * expit(-gap)
    centred = covariance - covariance.mean(axis=0)
    gain = information * of_gaps(centred.T @ centred)[a, b]
    gain /= 1 + information * of_gaps(covariance)[a, b]
    weight = (gain / gain.max()) ** _SHARPNESS
    chances = (1 - _EVEN_SHARE) * weight / weight.sum() + _EVEN_SHARE / len(weight)
    return {(names[i], names[j]): float(p) for i, j, p in zip(a, b, chances, strict=True)}


def _posterior(pairs: Pairs, size: int) -> tuple[Floats, Floats]:
    """Strengths and their covariance. The prior keeps both finite for new and unbeaten agents."""
    rows = Pairs(size, pairs.a, pairs.b, pairs.wins_a, pairs.count)
    model = Regression(rows, np.zeros((len(pairs.a), 0)))

    def loss(point: Floats) -> float:
        return model.loss(point) + _PRIOR_PRECISION * float(point @ point) / 2

    def slopes(point: Floats) -> tuple[Floats, Floats]:
        gradient, hessian = model.slopes(point)
        return gradient + _PRIOR_PRECISION * point, hessian + _PRIOR_PRECISION * np.eye(size)

    strengths = minimise(loss, slopes, np.zeros(size))
    if strengths is None:
        raise ArithmeticError("the fit for adaptive pairs did not converge")
    return strengths, np.linalg.inv(slopes(strengths)[1])
