"""Turns comparisons into ratings: what can be compared, on which scale, and how surely."""

import math
import unicodedata
from collections.abc import Iterable

import numpy as np

from arena.rating import caveats
from arena.rating.fit import fit_strengths
from arena.rating.intervals import margins
from arena.rating.model import Comparison, Rating, Ratings
from arena.rating.votes import UNNAMED, Floats, Indices, Mask, Votes

_BASE_ELO = 1000.0
# 400 points are odds of 10 to 1.
_ELO_PER_LOGIT = 400 / math.log(10)
_MIN_VOTES = 5
_MIN_PARTICIPANTS = 10


def rate(comparisons: Iterable[Comparison] | Votes, anchor: str | None = None) -> Ratings:
    """Rates each linked group around a mean of 1000, or the anchor's group with the anchor at 1000.

    Raises ValueError if the anchor is in no comparison.
    """
    votes = comparisons if isinstance(comparisons, Votes) else Votes.of(list(comparisons))
    if anchor is not None and anchor not in votes.agents:
        known = ", ".join(votes.agents) or "none"
        raise ValueError(f"the anchor {anchor!r} has no votes; known agents: {known}")
    if not votes.agents:
        return Ratings((), ())

    groups = votes.groups()
    largest_first = np.argsort(-np.bincount(groups), kind="stable")
    ratings: list[Rating] = []
    warnings = [caveats.unlinked(len(largest_first))] if len(largest_first) > 1 else []
    for number, label in enumerate(largest_first, start=1):
        group = _rate_group(votes.among(groups == label), number, anchor)
        ratings += group.ratings
        warnings += group.warnings
    spellings: dict[str, list[str]] = {}
    for agent in votes.agents:
        plain = unicodedata.normalize("NFKC", agent).casefold().replace("_", "-").strip(" .")
        spellings.setdefault(plain, []).append(agent)
    warnings += [caveats.look_alike(names) for names in spellings.values() if len(names) > 1]
    unnamed = int((votes.participant == UNNAMED).sum())
    if 0 < unnamed < len(votes.participant):
        warnings.append(caveats.unnamed_votes(unnamed, len(votes.participant)))
    return Ratings(tuple(ratings), tuple(warnings))


def _rate_group(votes: Votes, number: int, anchor: str | None) -> Ratings:
    tiers = votes.tiers()
    core = _core(tiers)
    strengths = fit_strengths(votes, tiers)
    ones = np.ones(len(votes.score_a))
    counts = votes.per_agent(ones, ones)
    warnings = _provisional_warnings(votes, counts, core)

    if anchor in votes.agents:
        index = votes.agents.index(anchor)
        origin, measured = strengths[index], tiers == tiers[index]
        if not core[index]:
            warnings.append(caveats.separated_anchor(votes.agents[index]))
    else:
        origin, measured = strengths.mean(), core

    half_widths = np.full(len(votes.agents), np.nan)
    if measured.sum() > 1:
        half_widths[measured], notes = _half_widths(
            votes.among(measured), strengths[measured], anchor
        )
        warnings += notes

    ratings = []
    for i, agent in enumerate(votes.agents):
        elo = _BASE_ELO + _ELO_PER_LOGIT * float(strengths[i] - origin)
        margin = _ELO_PER_LOGIT * float(half_widths[i])
        low, high = (None, None) if math.isnan(margin) else (elo - margin, elo + margin)
        provisional = bool(not core[i] or counts[i] < _MIN_VOTES)
        ratings.append(Rating(agent, elo, low, high, int(counts[i]), provisional, number))
    # Rounding lets names, and not floating-point noise, order agents that are level.
    ratings.sort(key=lambda rating: (-round(rating.elo, 9), rating.agent))
    return Ratings(tuple(ratings), tuple(warnings))


def _core(tiers: Indices) -> Mask:
    """The largest tier, or nobody if several are equally large."""
    sizes = np.bincount(tiers)
    largest = np.flatnonzero(sizes == sizes.max())
    return np.isin(tiers, largest if len(largest) == 1 else [])


def _provisional_warnings(votes: Votes, counts: Floats, core: Mask) -> list[str]:
    points = votes.per_agent(votes.score_a, 1 - votes.score_a)
    unbeaten, winless = points == counts, points == 0
    warnings = [
        wording(votes.names(chosen))
        for wording, chosen in (
            (caveats.unbeaten, unbeaten),
            (caveats.winless, winless),
            (caveats.one_sided, ~(core | unbeaten | winless)),
        )
        if chosen.any()
    ]
    if new := votes.names(core & (counts < _MIN_VOTES)):
        warnings.append(caveats.few_votes(new, _MIN_VOTES))
    return warnings


def _half_widths(tier: Votes, strengths: Floats, anchor: str | None) -> tuple[Floats, list[str]]:
    result = margins(tier, strengths, tier.agents.index(anchor) if anchor in tier.agents else None)
    warnings = []
    if result.rests_on_one.any():
        warnings.append(caveats.rests_on_one(tier.names(result.rests_on_one)))
    shown = tier.names(~np.isnan(result.half_width))
    if result.participants == 1:
        warnings.append(caveats.one_participant(shown))
    elif shown and result.participants and result.participants < _MIN_PARTICIPANTS:
        warnings.append(caveats.few_participants(shown, result.participants))
    return result.half_width, warnings
