"""An ordinal (cumulative logit) fit to the five answers, from "much worse" to "much better"."""

from collections.abc import Iterable

import numpy as np
from scipy.special import expit

from arena.rating.fit import centred_strengths
from arena.rating.model import Comparison
from arena.rating.other_fits.regression import Regression, minimise, tier_levels
from arena.rating.scale import as_elo
from arena.rating.votes import Floats, Indices, Pairs, Votes

# The parameters end with two widths: half that of "tie", and that of "slightly".
# These are the four cuts between the answers, as multiples of the widths.
_CUTS = np.array([[-1.0, -1.0], [-1.0, 0.0], [1.0, 0.0], [1.0, 1.0]])
_SPANS = np.array([2.0, 1.0])
_ANSWERS = 5
# Each answer is imagined this often between equals, so one that nobody gave still has a width.
_IMAGINED = 0.5


def ordinal(comparisons: Iterable[Comparison] | Votes) -> dict[str, float]:
    """Ratings that use "slightly", "much" and ties, on the headline's scale."""
    votes = Votes.of(comparisons)
    tiers = votes.tiers()
    inside = tiers[votes.a] == tiers[votes.b]
    if not inside.any():
        return as_elo(votes.agents, centred_strengths(votes))
    used = votes.only(inside)
    assert used.much is not None
    answer = (2 + (2 * used.score_a - 1) * (1 + used.much)).astype(np.intp)
    cells = np.bincount(
        used.pair_of_vote * _ANSWERS + answer, minlength=len(used.pairs.a) * _ANSWERS
    )
    latent, tie = _fit(used.pairs, cells.reshape(-1, _ANSWERS), tiers)
    strengths = latent * _to_headline_scale(used.pairs, latent, tie)
    return as_elo(votes.agents, centred_strengths(votes, strengths))


def _fit(pairs: Pairs, answers: Indices, tiers: Indices) -> tuple[Floats, float]:
    """An answer's chance is P(above its lower cut) * P(below its upper cut) * (1 - exp(-width)).

    So the likelihood is a logistic regression with a row per pair and cut, and a term in widths.
    """
    counts = np.vstack([answers, np.full(_ANSWERS, _IMAGINED)])
    a, b = (np.repeat(np.append(side, 0), len(_CUTS)) for side in (pairs.a, pairs.b))
    above, below = counts[:, 1:].ravel(), counts[:, :-1].ravel()
    model = Regression(
        Pairs(pairs.size, a, b, above, above + below), np.tile(-_CUTS, (len(counts), 1))
    )
    between = np.array([counts[:, 2].sum(), counts[:, [1, 3]].sum()])

    def loss(point: Floats) -> float:
        if point[-2:].min() <= 0:
            return np.inf
        return model.loss(point) - float(between @ np.log(-np.expm1(-_SPANS * point[-2:])))

    def slopes(point: Floats) -> tuple[Floats, Floats]:
        gradient, hessian = model.slopes(point)
        odds = 1 / np.expm1(_SPANS * point[-2:])
        gradient[-2:] -= between * _SPANS * odds
        hessian[-2:, -2:] += np.diag(between * _SPANS**2 * odds * (1 + odds))
        return gradient, hessian

    start = np.append(np.zeros(pairs.size), [0.5, 1.0])
    fitted = minimise(loss, slopes, start, tier_levels(tiers, 2))
    if fitted is None:
        raise ArithmeticError("the ordinal fit did not converge")
    return fitted[:-2], float(fitted[-2])


def _to_headline_scale(pairs: Pairs, latent: Floats, tie: float) -> float:
    """Ties pull scores towards a half, so the headline's gaps are smaller than the latent ones.

    This is the factor at which Bradley-Terry best predicts the scores that the fit expects.
    """
    gap = latent[pairs.a] - latent[pairs.b]
    expected = pairs.count * (expit(gap - tie) + expit(gap + tie)) / 2
    factor = 0.0
    # From zero, Newton's steps rise to the answer without overshooting.
    while True:
        chance = expit(factor * gap)
        curvature = float(gap**2 @ (pairs.count * chance * (1 - chance)))
        step = float(gap @ (expected - pairs.count * chance)) / curvature if curvature else 0.0
        if step < 1e-10:
            return factor
        factor += step
