"""Battles needed for the rating error that even pairs and the plain fit reach in 800.

The error is the mean squared distance from the true headline ratings, so any bias counts.
"""

import numpy as np
from rating_simulation import cast_votes, even_pairs, name, true_ratings

from arena.rating import ordinal, pair_chances, rate

AGENTS, VOTES_EACH, TASTE, STUDIES = 12, 5, 100, 300
BATCH, BASELINE, CHECKPOINTS = 40, 800, (200, 400, 600, 800, 1000)
# The agents' latent spread in Elo points, and how many join a board with 1,000 votes on the rest.
FIELDS = {"close field": (100, 0), "wide field": (300, 0), "three newcomers": (100, 3)}
METHODS = ("plain", "ordinal", "adaptive", "adaptive and ordinal")


def adaptive_pairs(chance, votes):
    chances = pair_chances(map(name, range(AGENTS)), votes)
    drawn = chance.choice(len(chances), BATCH, p=list(chances.values()))
    return tuple(side[drawn] for side in np.triu_indices(AGENTS, 1))


def errors(chance, strengths, truth, earlier, is_adaptive):
    """The plain and the ordinal fit's error at each checkpoint."""
    votes, found = list(earlier), []
    for battles in range(BATCH, CHECKPOINTS[-1] + 1, BATCH):
        pairs = adaptive_pairs(chance, votes) if is_adaptive else even_pairs(chance, AGENTS, BATCH)
        votes += cast_votes(chance, strengths, pairs, VOTES_EACH, TASTE, len(votes))
        if battles in CHECKPOINTS:
            fits = {r.agent: r.elo for r in rate(votes).ratings}, ordinal(votes)
            elo = np.array([[fit[name(i)] for i in range(AGENTS)] for fit in fits])
            found.append(((elo - truth) ** 2).mean(axis=1))
    return np.transpose(found)


def study(chance, spread, newcomers):
    strengths, earlier = chance.normal(0, spread, AGENTS), []
    if newcomers:
        pairs = even_pairs(chance, AGENTS - newcomers, 1000)
        earlier = cast_votes(chance, strengths, pairs, VOTES_EACH, TASTE)
    truth = true_ratings(strengths, TASTE)
    return np.vstack([errors(chance, strengths, truth, earlier, mode) for mode in (False, True)])


def battles_needed(studies):
    """Interpolates on log scales. NaN if a method needs more or fewer than were simulated."""
    curves = -np.log(studies.mean(axis=0))
    wanted = curves[0, CHECKPOINTS.index(BASELINE)]
    return np.exp([np.interp(wanted, c, np.log(CHECKPOINTS), np.nan, np.nan) for c in curves])


if __name__ == "__main__":
    for seed, (field, settings) in enumerate(FIELDS.items()):
        chance = np.random.default_rng(seed)
        studies = np.array([study(chance, *settings) for _ in range(STUDIES)])
        error = np.sqrt(studies[:, 0, CHECKPOINTS.index(BASELINE)].mean())
        print(f"{field}: a typical error of {error:.1f} points", flush=True)
        resampled = [battles_needed(chance.choice(studies, STUDIES)) for _ in range(1000)]
        low, high = np.percentile(1 - np.array(resampled) / BASELINE, [2.5, 97.5], axis=0)
        for i, needed in enumerate(battles_needed(studies)[1:], start=1):
            saved = f"{1 - needed / BASELINE:.0%} fewer ({low[i]:.0%} to {high[i]:.0%})"
            print(f"  {METHODS[i]}: {needed:.0f} battles, {saved}", flush=True)
