import csv
from dataclasses import astuple, replace

import numpy as np
import pytest
from scipy.special import expit

from arena.rating import (
    Comparison,
    adjusted,
    largest_shift,
    ordinal,
    pair_chances,
    rate,
    sequential_elo,
)
from benchmarks.rating_simulation import cast_votes, even_pairs


def headline(votes):
    return {rating.agent: rating.elo for rating in rate(votes).ratings}


def test_the_order_effect_is_baseballs_published_home_advantage(reference_data):
    with (reference_data / "votes" / "baseball.csv").open() as file:
        rows = list(csv.DictReader(file))
    votes = [Comparison(r["model_a"], r["model_b"], float(r["winner"] == "model_a")) for r in rows]
    first = adjusted(votes).effects["first"]
    assert first.log_odds == pytest.approx(0.302, abs=0.0005)
    assert 0 < first.low < first.elo < first.high < 110


def test_a_gap_that_latency_explains_is_taken_out_in_any_unit():
    chance, votes, delays = np.random.default_rng(0), [], []
    for i in range(4000):
        pair, slower = (("fast", "slow"), -1) if i % 2 else (("slow", "fast"), 1)
        delays.append(chance.normal(slower))
        votes.append(Comparison(*pair, float(chance.random() < expit(-delays[-1])), str(i // 10)))
    fit = adjusted(votes, {"delay": delays})
    assert headline(votes)["fast"] > 1060
    assert fit.elo["fast"] == pytest.approx(1000, abs=15)
    assert fit.effects["delay"].low < -173.7 < fit.effects["delay"].high
    in_ms = adjusted(votes, {"delay": [1000 * delay for delay in delays]}).effects["delay"]
    assert [1000 * x for x in astuple(in_ms)] == pytest.approx(astuple(fit.effects["delay"]))


def test_an_effects_interval_is_clustered():
    pairs = [("a", "b"), ("b", "a")] * 10
    votes = [Comparison(*pair, person % 2, str(person)) for person in range(10) for pair in pairs]
    unnamed = [replace(vote, participant=None) for vote in votes]
    assert adjusted(votes).effects["first"].high > 4 * adjusted(unnamed).effects["first"].high


def test_effects_that_the_votes_cannot_fix_are_left_out():
    scores = [1, 0, 1, 1, 0, 1]
    votes = [Comparison("a", "b", score) for score in scores]
    fit = adjusted(votes, {"zero": [0] * 6, "perfect": scores})
    assert fit.effects == {}
    assert fit.elo == pytest.approx(headline(votes))


@pytest.mark.parametrize("covariates", [{"x": [1, 2]}, {"x": [np.nan]}, {"first": [1]}])
def test_a_faulty_covariate_is_refused_by_name(covariates):
    with pytest.raises(ValueError, match=f"'{next(iter(covariates))}'"):
        adjusted([Comparison("a", "b", 1)], covariates)


def test_the_ordinal_fit_is_on_the_headlines_scale():
    # Answers in the model's exact proportions, at a latent gap of 1.5 log odds, or 261 points.
    shares = np.diff([0, *expit(np.array([-2.5, -1, 1, 2.5]) - 1.5), 1])
    answers = [(0, True), (0, False), (0.5, False), (1, False), (1, True)]
    votes = []
    for (score, much), share in zip(answers, shares, strict=True):
        votes += [Comparison("a", "b", score, much=much)] * round(10_000 * share)
    assert ordinal(votes) == pytest.approx(headline(votes), abs=0.2)


def test_much_counts_for_more_than_slightly():
    votes = [Comparison("b", "a", 1, much=True), Comparison("a", "b", 1)] * 10
    assert headline(votes)["b"] == pytest.approx(1000)
    assert ordinal(votes)["b"] > 1030


def test_sequential_elo_by_hand():
    votes = [Comparison("a", "b", 1), Comparison("b", "a", 1)]
    assert sequential_elo(votes[:1], k=4) == {"a": 1002, "b": 998}
    assert sequential_elo(votes) == pytest.approx({"a": 998.53, "b": 1001.47}, abs=0.01)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_screening_finds_the_shift_that_dropping_everyone_in_turn_does(seed):
    chance = np.random.default_rng(seed)
    votes = cast_votes(chance, np.linspace(-200, 200, 5), even_pairs(chance, 5, 600), 4, 150)
    before, shifts = headline(votes), []
    for person in {vote.participant for vote in votes}:
        after = headline(replace(v, participant=None) for v in votes if v.participant != person)
        shifts += [(person, agent, after[agent] - before[agent]) for agent in after]
    wanted = max(shifts, key=lambda shift: abs(shift[2]))
    assert astuple(largest_shift(votes)) == pytest.approx(wanted)


def test_an_agent_that_leaves_with_its_only_voter_shifts_nobody():
    votes = [Comparison("a", "b", 0.5, "p"), Comparison("a", "b", 0.5)]
    votes += [Comparison("star", "a", 1, "p")] * 9
    assert largest_shift(votes).elo == pytest.approx(0, abs=1e-6)
    assert largest_shift(votes[:1]) is None


def test_pairs_are_even_at_first_and_then_favour_a_newcomer():
    assert list(pair_chances("cab", []).values()) == pytest.approx([1 / 3] * 3)
    assert pair_chances("a", []) == {}
    votes = [Comparison("a", other, i % 2) for other in ("b", "retired") for i in range(50)]
    chances = pair_chances(["new", "b", "a"], votes)
    assert list(chances) == [("a", "b"), ("a", "new"), ("b", "new")]
    assert 0.03 < chances["a", "b"] < 0.05


def test_close_pairs_are_favoured_over_foregone_ones():
    chance = np.random.default_rng(0)
    votes = cast_votes(chance, np.array([400, 0, -400]), even_pairs(chance, 3, 600), 5, 0)
    near, far, other_near = pair_chances(headline(votes), votes).values()
    assert far < min(near, other_near)
