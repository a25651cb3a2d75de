"""Simulated participants, for the rating benchmarks and tests.

A person feels the true gap, plus their own taste for each agent, plus logistic noise. Their own
thresholds turn that feeling into a tie, "slightly" or "much", so no fitted model is exactly right.
"""

import numpy as np
from scipy.special import expit

from arena.rating import Comparison
from arena.rating.scale import ELO_PER_LOGIT

TIE, MUCH = 0.45, 1.7
# Some people reach for "much" sooner than others.
HABITS = np.array([0.6, 1.0, 1.4])


def name(agent):
    return f"agent{agent:03}"


def even_pairs(chance, agents, count):
    a = chance.integers(agents, size=count)
    return a, (a + chance.integers(1, agents, size=count)) % agents


def cast_votes(chance, strengths, pairs, votes_each, taste, first_person=0):
    """`strengths` and `taste` are latent, in Elo points. People take turns of `votes_each`."""
    a, b = pairs
    person = np.arange(len(a)) // votes_each
    liking = (strengths + chance.normal(0, taste, (person[-1] + 1, len(strengths)))) / ELO_PER_LOGIT
    felt = liking[person, a] - liking[person, b] + chance.logistic(size=len(a))
    strength = np.abs(felt) / chance.choice(HABITS, person[-1] + 1)[person]
    score = np.where(strength < TIE, 0.5, felt > 0)
    rows = (a, b, score, person + first_person, strength > MUCH)
    return [
        Comparison(name(i), name(j), points, str(who), much)
        for i, j, points, who, much in zip(*(row.tolist() for row in rows), strict=True)
    ]


def true_ratings(strengths, taste):
    """The headline after endless people and even pairs, found without the library's solver."""
    nodes, weights = np.polynomial.hermite_e.hermegauss(31)
    felt = (
        (strengths[:, None] - strengths)[..., None] + np.sqrt(2) * taste * nodes
    ) / ELO_PER_LOGIT
    scores = np.mean([expit(felt + cut) for cut in TIE * np.append(HABITS, -HABITS)], axis=0)
    wanted = np.average(scores, axis=2, weights=weights).mean(axis=1)
    fitted = np.zeros(len(strengths))
    while np.abs(short := wanted - expit(fitted[:, None] - fitted).mean(axis=1)).max() > 1e-9:
        fitted += 4 * short
    return 1000 + ELO_PER_LOGIT * (fitted - fitted.mean())
