"""How far one participant can move a rating."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from arena.rating.fit import centred_strengths
from arena.rating.intervals import Sandwich
from arena.rating.model import Comparison
from arena.rating.scale import ELO_PER_LOGIT
from arena.rating.votes import UNNAMED, Floats, Votes, total

# Refits are exact but cost a pass over the votes, so larger studies get fewer.
_MOST_REFITS = 40
_LEAST_REFITS = 10
_VOTES_TO_REFIT = 1_000_000
_MAX_LEVERAGE = 0.9


@dataclass(frozen=True)
class Shift:
    """Without this participant's votes, the agent's rating changes by `elo`, up or down."""

    participant: str
    agent: str
    elo: float


def largest_shift(comparisons: Iterable[Comparison] | Votes) -> Shift | None:
    """None if there is no named participant without whom some votes are left."""
    votes = Votes.of(comparisons)
    people, strengths = votes.people, centred_strengths(votes)
    refits = np.clip(_VOTES_TO_REFIT // max(len(votes.a), 1), _LEAST_REFITS, _MOST_REFITS)
    shifts = []
    for person in np.argsort(-_screen(votes, strengths, len(people)), kind="stable")[:refits]:
        rest = votes.only(votes.participant != person)
        if len(rest.a):
            moved = _moved(rest, strengths)
            # Rounding lets names, and not floating-point noise, choose between equal shifts.
            agent = int(np.abs(moved).round(6).argmax())
            shifts.append(Shift(people[person], votes.agents[agent], float(moved[agent])))
    return max(shifts, key=lambda shift: round(abs(shift.elo), 6), default=None)


def _screen(votes: Votes, strengths: Floats, people: int) -> Floats:
    """One Newton step without each participant, enlarged for the evidence that goes with them."""
    reach = np.zeros(people)
    for members, group in votes.by_group():
        named = np.unique(group.participant[group.participant != UNNAMED])
        sandwich = Sandwich(group, strengths[members])
        blocks = group.per_cluster(sandwich.residual)
        step = np.concatenate([np.abs(block @ sandwich.inverse).max(axis=1) for block in blocks])
        # Named participants are the first clusters.
        kept = 1 - np.minimum(sandwich.leverage()[: len(named)], _MAX_LEVERAGE)
        reach[named] = np.maximum(reach[named], step[: len(named)] / kept)
    return reach


def _moved(rest: Votes, before: Floats) -> Floats:
    """Measures from the mean of the agents that are still linked, as no other gap is left."""
    groups = rest.groups()
    centre = total(groups, before) / np.bincount(groups)
    moved = ELO_PER_LOGIT * (centred_strengths(rest) - (before - centre[groups]))
    return np.asarray(moved)
