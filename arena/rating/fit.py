"""Fits Bradley-Terry strengths, in natural-log odds, to linked groups of agents."""

import numpy as np
from scipy.special import expit

from arena.rating.votes import Floats, Indices, Pairs, Votes, total

# The gain still to be had, as a share of the loss.
_TOLERANCE = 1e-13
_MAX_ROUNDS = 1000
# Far from the optimum the likelihood is almost linear, and a full Newton step overshoots wildly.
_MAX_STEP = 5.0
# Keeps the system solvable when odds are extreme. It changes the steps, not the optimum.
_DAMPING = 1e-10


def fit_strengths(votes: Votes, tiers: Indices) -> Floats:
    """Fits each tier on its own votes, then shifts whole tiers, so gaps within one stay exact."""
    strengths = np.zeros(len(votes.agents))
    sizes = np.bincount(tiers)
    for tier in np.flatnonzero(sizes > 1):
        pairs = votes.among(tiers == tier).pairs
        strengths[tiers == tier] = _maximise(pairs, np.zeros(len(pairs.count)))
    return join_tiers(votes, tiers, strengths)


def join_tiers(votes: Votes, tiers: Indices, strengths: Floats) -> Floats:
    """Puts strengths that were fitted tier by tier on one scale."""
    if not tiers.any():
        return strengths
    return strengths + _place_tiers(votes.pairs, tiers, strengths)[tiers]


def centred_strengths(votes: Votes, within_tiers: Floats | None = None) -> Floats:
    """Strengths with a mean of zero in every group. `within_tiers` replaces the plain fit."""
    strengths = np.zeros(len(votes.agents))
    for members, group in votes.by_group():
        if within_tiers is None:
            fitted = fit_strengths(group, group.tiers())
        else:
            fitted = join_tiers(group, group.tiers(), within_tiers[members])
        strengths[members] = fitted - fitted.mean()
    return strengths


def _place_tiers(pairs: Pairs, tiers: Indices, strengths: Floats) -> Floats:
    """All votes between two tiers went one way, so imagined ties keep their gap finite.

    No tier takes part in more than one imagined tie in all. Half a loss cannot outweigh a real
    win, so an unbeaten agent stays above every agent that it beat.
    """
    size = int(tiers.max()) + 1
    across = tiers[pairs.a] != tiers[pairs.b]
    a, b, count = pairs.a[across], pairs.b[across], pairs.count[across]
    links, link = np.unique(
        np.minimum(tiers[a], tiers[b]) * size + np.maximum(tiers[a], tiers[b]), return_inverse=True
    )
    neighbours = np.bincount(np.concatenate([links // size, links % size]))
    ties = count / total(link, count)[link] / np.maximum(neighbours[tiers[a]], neighbours[tiers[b]])
    softened = Pairs(size, tiers[a], tiers[b], pairs.wins_a[across] + ties / 2, count + ties)
    return _maximise(softened, strengths[a] - strengths[b])


def _maximise(pairs: Pairs, head_start: Floats) -> Floats:
    """Newton's method with step halving. `head_start` is a fixed part of each pair's log odds."""

    def gaps(strengths: Floats) -> Floats:
        return strengths[pairs.a] - strengths[pairs.b] + head_start

    def loss(strengths: Floats) -> float:
        gap = gaps(strengths)
        losses_a = pairs.count - pairs.wins_a
        return float(pairs.wins_a @ np.logaddexp(0, -gap) + losses_a @ np.logaddexp(0, gap))

    strengths = np.zeros(pairs.size)
    for _ in range(_MAX_ROUNDS):
        gap = gaps(strengths)
        surplus = pairs.wins_a - pairs.count * expit(gap)
        gradient = total(pairs.a, surplus, pairs.size) - total(pairs.b, surplus, pairs.size)
        hessian = pairs.laplacian(pairs.count * expit(gap) * expit(-gap))
        # Only gaps are identified, so the first strength stays at zero.
        step = np.zeros(pairs.size)
        step[1:] = np.linalg.solve(
            hessian[1:, 1:] + _DAMPING * np.eye(pairs.size - 1), gradient[1:]
        )
        step /= max(1.0, np.abs(step[pairs.a] - step[pairs.b]).max() / _MAX_STEP)
        current = loss(strengths)
        if gradient @ step < _TOLERANCE * current:
            strengths += step
            return strengths - float(strengths.mean())
        while loss(strengths + step) > current:
            step /= 2
        strengths += step
    raise ArithmeticError("the Bradley-Terry fit did not converge")
