import json

import numpy as np
import pytest

from arena.rating import Comparison, rate
from arena.results.vote_file import read_votes


@pytest.mark.parametrize("name", ["baseball.csv", "llmfao.csv", "speakbench.jsonl"])
def test_ratings_match_the_references(reference_data, name):
    path = reference_data / "votes" / name
    wanted = json.loads(path.with_suffix(".reference.json").read_text())["ratings"]["choix"]
    found = {rating.agent: rating.elo for rating in rate(read_votes(path)).ratings}
    assert found == pytest.approx(wanted, abs=0.1)


def test_three_to_one_is_191_points_and_a_tie_is_half_a_win():
    votes = [Comparison("a", "b", 1), Comparison("b", "a", 0.5)]
    a, b = rate(votes, anchor="b").ratings
    assert (a.elo, b.elo) == pytest.approx((1190.85, 1000), abs=0.01)


def test_an_unbeaten_agent_is_finite_provisional_and_moves_no_other_gap():
    others = [Comparison("a", "b", score) for score in (1, 1, 1, 0, 0)]
    before = {r.agent: r.elo for r in rate(others).ratings}
    result = rate([*others, *[Comparison("star", "a", 1)] * 6])
    star, a, b = result.ratings
    assert (star.agent, star.provisional, star.low) == ("star", True, None)
    assert a.elo - b.elo == pytest.approx(before["a"] - before["b"])
    assert any("star has won every vote" in warning for warning in result.warnings)


def test_agents_that_never_met_are_in_different_groups():
    result = rate([Comparison("a", "b", 0.5), Comparison("c", "d", 0.5)])
    assert [rating.group for rating in result.ratings] == [1, 1, 2, 2]
    assert "2 groups" in result.warnings[0]


@pytest.mark.slow
def test_intervals_cover_the_truth_when_tastes_differ():
    chance = np.random.default_rng(0)
    covered = []
    for _ in range(150):
        votes = []
        for person in range(20):
            wins = chance.random(15) < chance.beta(2, 2)
            votes += [Comparison("a", "b", float(win), str(person)) for win in wins]
        rating = rate(votes).ratings[0]
        covered.append(rating.low < 1000 < rating.high)
    assert 0.91 <= np.mean(covered) <= 0.99


def test_two_spellings_of_a_name_are_pointed_out():
    warnings = rate([Comparison("Beta", "a", 0.5), Comparison("beta", "a", 0.5)]).warnings
    assert any("Beta and beta are rated apart" in warning for warning in warnings)
