import csv
import json

import numpy as np
import pytest
from scipy.stats import t

from arena.rating import Comparison, differences, intervals, rate
from arena.rating.fit import centred_strengths
from arena.rating.scale import ELO_PER_LOGIT
from arena.rating.votes import Votes
from benchmarks.rating_simulation import cast_votes, even_pairs


def reference(folder, name, cluster):
    path = folder / "votes" / name
    with path.open() as file:
        if name.endswith(".csv"):
            rows, columns = list(csv.DictReader(file)), ("left", "right", "winner")
        else:
            rows, columns = [json.loads(line) for line in file], ("model1", "model2", "preference")
    a, b, winner = columns
    score = {a: 1, b: 0, "tie": 0.5}
    votes = [Comparison(r[a], r[b], score[r[winner]], str(r[cluster])) for r in rows]
    errors = json.loads(path.with_suffix(".reference.json").read_text())["standard_errors"]
    return Votes.of(votes), errors[f"cluster_{cluster}"]


@pytest.mark.parametrize(
    ("name", "cluster"),
    [("llmfao.csv", "worker"), ("llmfao.csv", "prompt"), ("speakbench.jsonl", "data_ID")],
)
def test_clustered_errors_match_the_references(reference_data, name, cluster):
    votes, wanted = reference(reference_data, name, cluster)
    variance = intervals.Sandwich(votes, centred_strengths(votes)).clustered()
    errors = ELO_PER_LOGIT * np.sqrt(variance[:-1, intervals.MEAN])
    assert dict(zip(votes.agents, errors, strict=True)) == pytest.approx(wanted, abs=0.001)
    # The corrections for few participants only ever widen them.
    for rating in rate(votes).ratings:
        assert rating.high - rating.elo > 1.96 * wanted[rating.agent]


@pytest.mark.parametrize("people", [6, 300])
def test_equal_participants_get_a_t_interval_on_their_means(people):
    scores = [0.9, 0.1] * (people // 2)
    votes = [
        Comparison("a", "b", float(i < 10 * score), str(person))
        for person, score in enumerate(scores)
        for i in range(10)
    ]
    (gap,) = differences(votes)
    error = 4 * np.std(scores, ddof=1) / np.sqrt(people)
    assert gap.high == pytest.approx(ELO_PER_LOGIT * t.ppf(0.975, people - 1) * error)


def test_pooling_light_participants_hardly_changes_an_interval(monkeypatch):
    chance = np.random.default_rng(0)
    votes = cast_votes(chance, np.zeros(6), even_pairs(chance, 6, 2000), 4, 200)
    votes += cast_votes(chance, np.zeros(7), even_pairs(chance, 7, 100), 20, 200, 1000)
    pooled = [gap.high - gap.gap for gap in differences(votes)]
    monkeypatch.setattr("arena.rating.votes._BLOCK_CELLS", 700)
    monkeypatch.setattr(intervals, "_MOST_WEIGHED", 1000)
    assert pooled == pytest.approx([gap.high - gap.gap for gap in differences(votes)], rel=0.005)


@pytest.mark.slow
def test_eight_equal_agents_seldom_get_a_false_winner():
    chance, at_once, pair_by_pair = np.random.default_rng(0), [], []
    for _ in range(300):
        gaps = differences(cast_votes(chance, np.zeros(8), even_pairs(chance, 8, 400), 20, 150))
        at_once.append(any(gap.is_certain for gap in gaps))
        pair_by_pair.append(any(gap.low > 0 for gap in gaps))
    assert np.mean(at_once) <= 0.05
    assert np.mean(pair_by_pair) > 0.25


def test_ranks_overlap_only_for_agents_that_are_close():
    chance = np.random.default_rng(0)
    votes = cast_votes(chance, np.array([300, 0, 0, -300]), even_pairs(chance, 4, 600), 10, 50)
    ratings = rate(votes).ratings
    assert [(r.best_rank, r.worst_rank) for r in ratings] == [(1, 1), (2, 3), (2, 3), (4, 4)]
    claims = {(r.agent, beaten) for r in ratings for beaten in r.better_than}
    assert claims == {(d.agent_a, d.agent_b) for d in differences(votes) if d.is_certain}


def test_a_gap_has_the_interval_that_anchoring_gives():
    chance = np.random.default_rng(0)
    votes = cast_votes(chance, np.array([200, 0, -200]), even_pairs(chance, 3, 200), 10, 150)
    gap = differences(votes)[0]
    leader = rate(votes, anchor=gap.agent_b).ratings[0]
    assert (leader.low - 1000, leader.high - 1000) == pytest.approx((gap.low, gap.high))


@pytest.mark.parametrize(("people", "rank"), [(5, None), (6, 1)])
def test_a_clean_sweep_is_certain_once_enough_people_agree(people, rank):
    votes = [Comparison("star", "a", 1, str(i % people)) for i in range(30)]
    (gap,) = differences(votes)
    assert (gap.agent_a, gap.low, gap.is_certain) == ("star", None, rank == 1)
    assert rate(votes).ratings[0].worst_rank == rank


def test_groups_that_never_met_have_no_gap_between_them():
    gaps = differences([Comparison("a", "b", 0.5), Comparison("c", "d", 0.5)])
    assert [(gap.agent_a, gap.agent_b) for gap in gaps] == [("a", "b"), ("c", "d")]


def test_an_agent_that_one_of_several_people_met_has_no_interval_or_rank():
    votes = [Comparison("a", "b", i % 2, str(i)) for i in range(20)]
    votes += [Comparison("new", "a", float(i > 0), "fan") for i in range(30)]
    new = rate(votes).ratings[0]
    assert (new.agent, new.low, new.best_rank, new.better_than) == ("new", None, None, ())
