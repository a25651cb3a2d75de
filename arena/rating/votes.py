"""Votes as arrays, and the graph that they form between agents."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from arena.rating.model import Comparison

Floats = NDArray[np.floating]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

UNNAMED = -1


@dataclass(frozen=True)
class Pairs:
    """Totals for each pair that met, so that a fit's cost does not grow with the votes."""

    size: int
    a: Indices
    b: Indices
    wins_a: Floats
    count: Floats

    def laplacian(self, weights: Floats) -> Floats:
        """Sums weight * x x' over the pairs, where x is +1 at `a` and -1 at `b`."""
        links = np.zeros((self.size, self.size))
        np.add.at(links, (self.a, self.b), weights)
        links = links + links.T
        return np.asarray(np.diag(links.sum(axis=1)) - links)


@dataclass(frozen=True)
class Votes:
    """One array entry per vote. `a` and `b` index `agents`, with `a < b`."""

    agents: tuple[str, ...]
    a: Indices
    b: Indices
    score_a: Floats
    participant: Indices

    @classmethod
    def of(cls, comparisons: Sequence[Comparison]) -> "Votes":
        agents = sorted({c.agent_a for c in comparisons} | {c.agent_b for c in comparisons})
        people = sorted({c.participant for c in comparisons if c.participant is not None})
        agent_index = {name: i for i, name in enumerate(agents)}
        person_index = {None: UNNAMED} | {name: i for i, name in enumerate(people)}
        a = np.array([agent_index[c.agent_a] for c in comparisons], dtype=np.intp)
        b = np.array([agent_index[c.agent_b] for c in comparisons], dtype=np.intp)
        score = np.array([c.score_a for c in comparisons], dtype=np.float64)
        return cls(
            tuple(agents),
            np.minimum(a, b),
            np.maximum(a, b),
            np.where(a < b, score, 1 - score),
            np.array([person_index[c.participant] for c in comparisons], dtype=np.intp),
        )

    def names(self, chosen: Mask) -> list[str]:
        return [self.agents[i] for i in np.flatnonzero(chosen)]

    def among(self, chosen: Mask) -> "Votes":
        """Keeps the chosen agents, in order, and the votes between them."""
        kept = chosen[self.a] & chosen[self.b]
        index = np.cumsum(chosen) - 1
        return Votes(
            tuple(self.names(chosen)),
            index[self.a[kept]],
            index[self.b[kept]],
            self.score_a[kept],
            self.participant[kept],
        )

    def per_agent(self, for_a: Floats, for_b: Floats) -> Floats:
        size = len(self.agents)
        return total(self.a, for_a, size) + total(self.b, for_b, size)

    @cached_property
    def pair_of_vote(self) -> Indices:
        return np.unique(self.a * len(self.agents) + self.b, return_inverse=True)[1]

    @cached_property
    def pairs(self) -> Pairs:
        size = len(self.agents)
        keys, count = np.unique(self.a * size + self.b, return_counts=True)
        wins = total(self.pair_of_vote, self.score_a)
        return Pairs(size, keys // size, keys % size, wins, count.astype(np.float64))

    def groups(self) -> Indices:
        """Labels agents alike if any chain of votes joins them."""
        return self._components("weak")

    def tiers(self) -> Indices:
        """Labels agents alike if chains of wins or ties lead from each to the other.

        A gap has a finite maximum-likelihood estimate only within a tier.
        """
        return self._components("strong")

    def _components(self, connection: str) -> Indices:
        pairs = self.pairs
        a_scored, b_scored = pairs.wins_a > 0, pairs.wins_a < pairs.count
        source = np.concatenate([pairs.a[a_scored], pairs.b[b_scored]])
        target = np.concatenate([pairs.b[a_scored], pairs.a[b_scored]])
        graph = coo_array((np.ones(len(source)), (source, target)), shape=(pairs.size,) * 2)
        return np.asarray(connected_components(graph, connection=connection)[1], dtype=np.intp)


def total(labels: Indices, values: Floats, size: int = 0) -> Floats:
    """Sums the values under each label."""
    return np.asarray(np.bincount(labels, values, size), dtype=np.float64)
