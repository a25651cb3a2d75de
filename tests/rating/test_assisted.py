from dataclasses import replace

import numpy as np
import pytest

from arena.rating import Comparison, rate
from arena.rating.other_fits.assisted import Judged, assisted, judge_alone
from benchmarks.assisted_rating import JUDGES, experiment, simulate, votes_saved


def people_alone(battles):
    voted = (b for b in battles if b.human is not None)
    return rate(Comparison(b.agent_a, b.agent_b, b.human, b.participant) for b in voted).ratings


def study(judge="good", votes=200, battles=1000):
    return simulate(np.random.default_rng(5), JUDGES[judge], votes, battles)


@pytest.mark.slow
def test_a_biased_judge_misleads_alone_but_keeps_the_coverage_and_saves_votes():
    results = experiment(JUDGES["biased"], 200, 1000, studies=60)
    assert results["judge"][:, 0].mean() < 0.3
    assert 0.93 < results["assisted"][:, 0].mean() < 0.995
    assert votes_saved(results)[0] > 0.15


@pytest.mark.slow
def test_a_useless_judge_does_no_harm():
    assert votes_saved(experiment(JUDGES["useless"], 200, 1000, studies=30))[0] > -0.03


def test_a_perfect_judge_gives_what_votes_on_every_battle_would():
    scores = [1] * 25 + [0] * 25 + [1] * 275 + [0] * 75
    battles = [Judged("b", "a", s, s if n < 50 else None) for n, s in enumerate(scores)]
    found = assisted(battles)
    best = found.ratings[0]
    # The tuned weight is 0.25 / (0.25 + 0.25 ** 2), since the voted battles are so unusual.
    assert found.assistance[0].weight == pytest.approx(0.8)
    assert 1 / (1 + 10 ** (-2 * (best.elo - 1000) / 400)) == pytest.approx(0.5 + 0.8 * 0.25)

    scores = [1, 1, 1, 0] * 1000
    found = assisted(Judged("b", "a", s, s if n < 1000 else None) for n, s in enumerate(scores))
    full, best = rate(Comparison("b", "a", score) for score in scores).ratings[0], found.ratings[0]
    assert (best.low, best.high) == pytest.approx((full.low, full.high), abs=0.1)
    assert found.assistance[0].votes_saved == pytest.approx(0.75, abs=0.01)


@pytest.mark.parametrize("change", [lambda score: 1, lambda score: 1 - score])
def test_a_constant_or_contrary_judge_changes_nothing(change):
    battles = [
        replace(b, judge=change(b.judge if b.agent_a < b.agent_b else 1 - b.judge)) for b in study()
    ]
    battles = [b if b.agent_a < b.agent_b else replace(b, judge=1 - b.judge) for b in battles]
    found = assisted(battles)
    assert found.assistance[0].weight == 0
    for one, other in zip(found.ratings, people_alone(battles), strict=True):
        assert (one.low, one.high) == pytest.approx((other.low, other.high))


def test_unanswered_battles_keep_their_votes():
    battles = [replace(b, judge=None) if n % 3 == 0 else b for n, b in enumerate(study())]
    found = assisted(battles)
    assert sum(rating.votes for rating in found.ratings) == 400
    assert found.assistance[0].votes_saved > 0.1


@pytest.mark.parametrize(
    ("battles", "reason"),
    [
        (study(votes=20), "fewer than 30 battles"),
        (study(battles=200), "has a vote already"),
        ([*study(), Judged("new", "agent000", 0, 1)], "without a finite estimate"),
    ],
)
def test_where_the_judge_cannot_help_people_stand_alone(battles, reason):
    found = assisted(battles)
    assert found.ratings == people_alone(battles) and reason in found.warnings[-1]


def test_the_judge_rates_nobody_for_people():
    battles = [Judged("a", "b", 0.75), Judged("b", "a", 0.25)]
    assert (
        assisted(battles).ratings == () and "No person has voted" in assisted(battles).warnings[0]
    )
    best = judge_alone(battles).ratings[0]
    assert (best.agent, best.elo) == ("a", pytest.approx(1000 + 200 * np.log10(3)))
    assert judge_alone([]).ratings == ()
