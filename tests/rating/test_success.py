import numpy as np
import pytest

from arena.rating import SuccessRate, Task, success_rates


def calls(passed, failed, agent="a", scenario="s", people=None):
    results = [True] * passed + [False] * failed
    return [
        Task(agent, str(i % people) if people else None, scenario, result)
        for i, result in enumerate(results)
    ]


def test_calls_left_out_count_only_in_the_bounds():
    found = success_rates([*calls(6, 2), *[Task(a, "p", "s", None) for a in "aab"]])
    a = found["a"]
    assert (a.eligible, a.rate, a.if_all_failed, a.if_all_passed) == (8, 0.75, 0.6, 0.8)
    assert found["b"] == SuccessRate(0, 0, 1, None, None, None, 0, 1, None)
    assert success_rates([]) == {}


@pytest.mark.parametrize("count", [10, 100])
def test_a_perfect_record_is_as_sure_as_its_number_of_people(count):
    best, worst = (success_rates(calls(*n, people=10))["a"] for n in [(count, 0), (0, count)])
    # Wilson's interval for 10 of 10.
    assert (best.low, best.high) == pytest.approx((0.7225, 1), abs=1e-4)
    assert (worst.low, worst.high) == pytest.approx((0, 0.2775), abs=1e-4)


def test_a_failure_never_raises_the_lower_bound_above_a_perfect_records():
    perfect, *others = (success_rates(calls(100 - n, n, people=10))["a"].low for n in range(20))
    assert max(others) <= perfect


@pytest.mark.parametrize("people", [1, 2])
def test_one_or_two_people_say_little(people):
    found = success_rates(calls(20, 20, people=people))["a"]
    assert 0 < found.low < 0.4 < 0.6 < found.high < 1


def test_intervals_cover_the_truth_when_people_differ():
    chance, covered = np.random.default_rng(0), []
    for _ in range(500):
        passed = chance.random((30, 8)) < chance.beta(2, 1, (30, 1))
        tasks = [Task("a", str(who), "s", bool(ok)) for (who, _), ok in np.ndenumerate(passed)]
        found = success_rates(tasks)["a"]
        covered.append(found.low < 2 / 3 < found.high)
    assert 0.93 <= np.mean(covered) <= 0.975


def test_standardising_removes_the_luck_of_easy_scenarios():
    tasks = calls(27, 3, "lucky", "easy") + calls(1, 9, "lucky", "hard")
    tasks += calls(9, 1, "unlucky", "easy") + calls(3, 27, "unlucky", "hard")
    found = success_rates(tasks + calls(1, 0, "new", "rare"))
    assert (found["lucky"].rate, found["unlucky"].rate) == (0.7, 0.3)
    assert [r.standardised for r in found.values()] == pytest.approx([0.5, None, 0.5])
