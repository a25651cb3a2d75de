"""The first votes of a study are one-sided, unlinked and from few people. Nothing may break."""

import json
import random
from dataclasses import asdict

import pytest

from arena import rating


def small_study(seed):
    chance = random.Random(seed)
    agents = "abcde"[: chance.randint(2, 5)]
    people = chance.choice([[None], ["p"], ["p", "q"], ["p", "q", "r", None]])
    scores = chance.choice([[1], [0.5], [0, 1], [0.5, 1], [0, 0.5, 1]])
    return [
        rating.Comparison(
            *chance.sample(agents, 2),
            chance.choice(scores),
            chance.choice(people),
            much=chance.random() < seed % 3 / 2,
        )
        for _ in range(seed % 14)
    ]


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_every_figure_is_finite_or_absent():
    for seed in range(126):
        votes = small_study(seed)
        ratings, gaps = rating.rate(votes).ratings, rating.differences(votes)
        fit = rating.adjusted(votes, {"x": [i * 7 % 5 - 2 for i in range(len(votes))]})
        shift, chances = rating.largest_shift(votes), rating.pair_chances("abz", votes)
        results = [*ratings, *gaps, fit, *([shift] if shift else [])]
        json.dumps([asdict(result) for result in results], allow_nan=False)
        for elo in (fit.elo, rating.ordinal(votes), rating.sequential_elo(votes)):
            assert elo.keys() == {r.agent for r in ratings}, seed
            assert sum(elo.values()) == pytest.approx(1000 * len(elo)), seed
        assert sum(chances.values()) == pytest.approx(1), seed
        assert all(abs(effect.log_odds) < 10 for effect in fit.effects.values()), seed
