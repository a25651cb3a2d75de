"""Ratings with the effects of going first, and of anything else measured per vote, taken out."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, ndtri

from arena.rating.clustering import QUANTILE, clustered_half_width
from arena.rating.fit import centred_strengths
from arena.rating.intervals import PRIOR_VOTES
from arena.rating.model import Comparison
from arena.rating.other_fits.regression import Regression, minimise, tier_levels
from arena.rating.scale import ELO_PER_LOGIT, as_elo
from arena.rating.votes import UNNAMED, Floats, Indices, Pairs, Votes, total

FIRST = "first"
# In votes' worth of information. Below it a term repeats the others, or its estimate has run away.
_MIN_INFORMATION = 1e-6


@dataclass(frozen=True)
class Effect:
    """What one unit is worth. `low` and `high` bound a 95% interval in Elo points."""

    log_odds: float
    elo: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Adjusted:
    elo: dict[str, float]
    effects: dict[str, Effect]


def adjusted(
    comparisons: Iterable[Comparison] | Votes,
    covariates: Mapping[str, ArrayLike] = MappingProxyType({}),
) -> Adjusted:
    """Fits "first", then each covariate in turn, leaving out any that the votes cannot fix.

    A covariate holds one A-minus-B value per vote. Raises ValueError if it does not.
    """
    votes = Votes.of(comparisons)
    assert votes.a_went_first is not None
    columns = _columns(len(votes.a), covariates)
    tiers = votes.tiers()
    # Votes across tiers are explained by the agents alone, whatever the effects are.
    inside = tiers[votes.a] == tiers[votes.b]
    used = votes.only(inside)
    rows = Pairs(len(tiers), used.a, used.b, used.score_a, np.ones(len(used.a)))
    side = np.where(votes.a_went_first, 1.0, -1.0)

    model = Regression(rows, np.zeros((len(used.a), 0)))
    parameters: Floats = np.zeros(len(tiers))
    units: dict[str, float] = {}
    for name, values in columns.items():
        term = (side * values)[inside]
        if not term.any():
            continue
        # Milliseconds and seconds must give the same fit.
        unit = float(np.abs(term).max())
        wider = Regression(rows, np.column_stack([model.terms, term / unit]))
        if (fitted := _fit(wider, tiers, np.append(parameters, 0))) is not None:
            model, parameters, units[name] = wider, fitted, unit

    effects = {}
    for column, (name, unit) in enumerate(units.items(), start=len(tiers)):
        log_odds = float(parameters[column]) / unit
        elo, width = ELO_PER_LOGIT * log_odds, _half_width(model, parameters, column, used, tiers)
        if width is None:
            effects[name] = Effect(log_odds, elo, None, None)
        else:
            margin = ELO_PER_LOGIT * width / unit
            effects[name] = Effect(log_odds, elo, elo - margin, elo + margin)
    strengths = centred_strengths(votes, parameters[: len(tiers)] if units else None)
    return Adjusted(as_elo(votes.agents, strengths), effects)


def _columns(count: int, covariates: Mapping[str, ArrayLike]) -> dict[str, Floats]:
    columns: dict[str, Floats] = {FIRST: np.ones(count)}
    for name, values in covariates.items():
        if name == FIRST:
            raise ValueError(f"{FIRST!r} is always fitted; give the covariate another name")
        columns[name] = np.asarray(values, dtype=np.float64)
        if columns[name].shape != (count,) or not np.isfinite(columns[name]).all():
            raise ValueError(f"{name!r} needs one finite number for each of the {count} votes")
    return columns


def _fit(model: Regression, tiers: Indices, start: Floats) -> Floats | None:
    levels = tier_levels(tiers, model.terms.shape[1])

    def is_fixed(point: Floats) -> bool:
        return bool(np.linalg.eigvalsh(model.slopes(point)[1] + levels)[0] > _MIN_INFORMATION)

    fitted = minimise(model.loss, model.slopes, start, levels) if is_fixed(start) else None
    return fitted if fitted is not None and is_fixed(fitted) else None


def _half_width(
    model: Regression, parameters: Floats, column: int, votes: Votes, tiers: Indices
) -> float | None:
    """Follows the headline's rules: clustered, and never narrower than for independent votes."""
    terms = model.terms.shape[1]
    response = np.linalg.inv(model.slopes(parameters)[1] + tier_levels(tiers, terms))[column]
    chance, effect = expit(model.log_odds(parameters)), model.log_odds(response)
    influence, information = effect * (votes.score_a - chance), effect**2 * chance * (1 - chance)

    count, free = len(chance), len(parameters) - (int(tiers.max()) + 1)
    prior = PRIOR_VOTES * free
    variance = (count * (influence**2).sum() + prior * information.sum()) / (count - free + prior)
    independent = float(ndtri(QUANTILE) * np.sqrt(variance))
    if (votes.participant == UNNAMED).all() or not votes.clusters.any():
        return independent
    share = total(votes.clusters, information) / information.sum()
    clustered = clustered_half_width(total(votes.clusters, influence), share)
    return None if clustered is None else max(independent, clustered)
