import json
from collections import defaultdict

import pytest

from arena.rating.reliability import pass_hat_k


def test_the_published_values_of_tau_bench(reference_data):
    trials = defaultdict(list)
    for line in (reference_data / "tool-calls/airline-runs.jsonl").read_text().splitlines():
        run = json.loads(line)
        trials[run["task"]].append(run["passed"])
    assert [round(value, 3) for value in pass_hat_k(trials.values())] == [0.42, 0.273, 0.22, 0.2]


def test_a_task_counts_up_to_its_own_number_of_trials():
    tasks = [[True, True, False], [True, True, True], [False], []]
    assert pass_hat_k(tasks) == pytest.approx([5 / 9, 2 / 3, 1 / 2])
    assert pass_hat_k([[True] * 3, [True], [False]]) == pytest.approx([2 / 3])
    assert pass_hat_k([]) == []
