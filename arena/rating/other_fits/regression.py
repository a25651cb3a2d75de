"""Logistic regression on agents and further terms, for the fits beside the headline."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from arena.rating.votes import Floats, Indices, Pairs, total

_MAX_ROUNDS = 60
_MAX_STEP = 5.0
_SETTLED = 1e-7
# Allows for rounding in a sum over many votes.
_LOSS_NOISE = 1e-12


@dataclass(frozen=True)
class Regression:
    """Log odds are a's strength, less b's, plus the row's `terms` times their coefficients.

    Parameters are the strengths, then the coefficients.
    """

    rows: Pairs
    terms: Floats

    def log_odds(self, parameters: Floats) -> Floats:
        rows = self.rows
        return parameters[rows.a] - parameters[rows.b] + self.terms @ parameters[rows.size :]

    def loss(self, parameters: Floats) -> float:
        rows, odds = self.rows, self.log_odds(parameters)
        return float(rows.count @ np.logaddexp(0, odds) - rows.wins_a @ odds)

    def slopes(self, parameters: Floats) -> tuple[Floats, Floats]:
        """The loss's gradient and Hessian."""
        rows, odds = self.rows, self.log_odds(parameters)
        weight = rows.count * expit(odds) * expit(-odds)
        hessian = np.zeros((len(parameters), len(parameters)))
        hessian[: rows.size, : rows.size] = rows.laplacian(weight)
        for column, term in enumerate(self.terms.T, start=rows.size):
            hessian[column] = hessian[:, column] = self._project(weight * term)
        return self._project(rows.count * expit(odds) - rows.wins_a), hessian

    def _project(self, values: Floats) -> Floats:
        rows = self.rows
        agents = total(rows.a, values, rows.size) - total(rows.b, values, rows.size)
        return np.concatenate([agents, values @ self.terms])


def tier_levels(tiers: Indices, terms: int) -> Floats:
    """Added to a Hessian, this holds each tier's mean still, as no vote can fix it."""
    return np.pad((tiers[:, None] == tiers).astype(np.float64), (0, terms))


def minimise(
    loss: Callable[[Floats], float],
    slopes: Callable[[Floats], tuple[Floats, Floats]],
    start: Floats,
    levels: Floats | float = 0.0,
) -> Floats | None:
    """Newton's method with step halving. None if the minimum lies at infinity."""
    point, current = start, loss(start)
    for _ in range(_MAX_ROUNDS):
        gradient, hessian = slopes(point)
        try:
            step = -np.linalg.solve(hessian + levels, gradient)
        except np.linalg.LinAlgError:
            return None
        length = np.abs(step).max()
        if not np.isfinite(length):
            return None
        if length < _SETTLED:
            return np.asarray(point + step)
        step /= max(1.0, length / _MAX_STEP)
        while (reached := loss(point + step)) > current + _LOSS_NOISE * (1 + abs(current)):
            step /= 2
        point, current = point + step, reached
    return None
