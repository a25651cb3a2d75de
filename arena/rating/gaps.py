"""The gaps between agents, and which of them can be claimed for all pairs at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from arena.rating.clustering import QUANTILE
from arena.rating.fit import fit_strengths
from arena.rating.intervals import MEAN, Margins, margins
from arena.rating.model import Comparison, Difference
from arena.rating.scale import ELO_PER_LOGIT
from arena.rating.votes import UNNAMED, Floats, Indices, Mask, Votes, chained


@dataclass(frozen=True)
class Gaps:
    """One linked group. `better[i, j]` claims that i beats j. `margins` are by tier."""

    strengths: Floats
    tiers: Indices
    margins: dict[int, Margins]
    tested: Mask
    better: Mask

    def rank_range(self, agent: int) -> tuple[int | None, int | None]:
        if not self.tested[agent].any():
            return None, None
        above, below = int(self.better[:, agent].sum()), int(self.better[agent].sum())
        return 1 + above, len(self.strengths) - below


def differences(comparisons: Iterable[Comparison] | Votes) -> list[Difference]:
    """Every pair within a group, the higher-rated agent first, in the leaderboard's order."""
    found = []
    for _, votes in Votes.of(comparisons).by_group():
        gaps, names = measure_gaps(votes), votes.agents
        elo = (ELO_PER_LOGIT * gaps.strengths).tolist()
        widths = ELO_PER_LOGIT * _half_widths(gaps.tiers, gaps.margins, QUANTILE)
        order = sorted((-round(points, 9), names[i], i) for i, points in enumerate(elo))
        for (_, leader, i), (_, other, j) in combinations(order, 2):
            gap, width = max(elo[i] - elo[j], 0.0), float(widths[i, j])
            low, high = (None, None) if np.isnan(width) else (gap - width, gap + width)
            found.append(Difference(leader, other, gap, low, high, bool(gaps.better[i, j])))
    return found


def measure_gaps(votes: Votes) -> Gaps:
    tiers, size = votes.tiers(), len(votes.agents)
    strengths = fit_strengths(votes, tiers)
    by_tier = {
        int(tier): margins(votes.among(tiers == tier), strengths[tiers == tier])
        for tier in np.flatnonzero(np.bincount(tiers) > 1)
    }
    # Bonferroni: unlike Tukey's range, it holds when every pair has its own error and freedom.
    risk = (1 - QUANTILE) / (size * (size - 1) / 2)
    gap, widths = strengths[:, None] - strengths, _half_widths(tiers, by_tier, 1 - risk)
    swept = (gap > 0) & (0.5 ** _sweeps(votes, tiers) <= risk)
    # If every claim is true, so is every chain of them.
    better = chained((gap > widths) | swept)
    return Gaps(strengths, tiers, by_tier, ~np.isnan(widths) | better | better.T, better)


def _half_widths(tiers: Indices, by_tier: dict[int, Margins], quantile: float) -> Floats:
    widths = np.full((len(tiers), len(tiers)), np.nan)
    for tier, result in by_tier.items():
        widths[np.ix_(tiers == tier, tiers == tier)] = result.half_width(quantile)[:MEAN, :MEAN]
    return widths


def _sweeps(votes: Votes, tiers: Indices) -> Floats:
    """How many people chose i over j, across tiers. Such a gap has a sign test but no interval."""
    size = len(tiers)
    people = np.zeros((size, size))
    across = votes.only(tiers[votes.a] != tiers[votes.b])
    if len(across.a):
        # As with intervals, the votes of a sole participant describe that person.
        sole = votes.participant[0] != UNNAMED and not votes.clusters.any()
        voter = np.arange(len(across.a)) if sole else across.clusters
        cell = np.where(across.score_a == 1, across.a * size + across.b, across.b * size + across.a)
        np.add.at(people.reshape(-1), np.unique(voter * size**2 + cell) % size**2, 1)
    return people
