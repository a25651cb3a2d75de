import json

import numpy as np
import pytest
import typer
from typer.testing import CliRunner

from arena.cli.prepare.plan import plan
from arena.rating import Task, rate, success_rates
from benchmarks.rating_simulation import cast_votes, even_pairs, true_ratings

app = typer.Typer()
app.command()(plan)


def run(options):
    return CliRunner().invoke(app, options)


def planned(options):
    return json.loads(run(f"{options} --json").stdout)


@pytest.mark.slow
@pytest.mark.parametrize(("agents", "votes_each"), [(2, 10), (4, 5), (10, 20)])
def test_the_planned_votes_give_the_wanted_elo_margin(agents, votes_each):
    budget = planned(f"--agents {agents} --votes-per-participant {votes_each} --elo-precision 30")
    chance, margins, errors = np.random.default_rng(0), [], []
    for _ in range(40):
        strengths = chance.normal(0, 100, agents)
        pairs = even_pairs(chance, agents, budget["elo"]["votes"])
        ratings = rate(cast_votes(chance, strengths, pairs, votes_each, 100)).ratings
        margins += [r.high - r.elo for r in ratings]
        errors += list(
            [r.elo for r in sorted(ratings, key=lambda r: r.agent)] - true_ratings(strengths, 100)
        )
    assert np.mean(margins) == pytest.approx(30, rel=0.1)
    assert np.mean(np.abs(errors) < 30) > 0.9


def test_the_planned_battles_give_the_wanted_success_margin():
    options = "--agents 4 --success-precision 8 --agentic-share 0.6 --drop-out 0.3"
    budget = planned(f"{options} --votes-per-participant 10")["success"]
    chance, margins = np.random.default_rng(0), []
    for _ in range(30):
        person = np.arange(budget["battles"]) % budget["participants"]
        counts = (chance.random(len(person)) > 0.3) & (chance.random(len(person)) < 0.6)
        # This spread makes one person's results correlate at 0.1.
        skill = chance.beta(4.5, 4.5, budget["participants"])
        tasks = [
            Task(str(agent), str(who), "s", bool(chance.random() < skill[who]))
            for side in even_pairs(chance, 4, len(person))
            for agent, who in zip(side[counts], person[counts], strict=True)
        ]
        margins += [(r.high - r.low) / 2 for r in success_rates(tasks).values()]
    assert np.mean(margins) == pytest.approx(0.08, rel=0.1)


def test_two_equal_agents_match_the_textbook_and_the_money_adds_up():
    # The gap's margin is 681 / sqrt(votes), and each rating moves by half of the gap.
    found = planned(
        "--agents 2 --elo-precision 17 --spread 0 --taste 0 --ties 0 --votes-per-participant 1 "
        "--drop-out 0.5 --minutes-per-battle 6 --pay-per-hour 10 --cost-per-call-minute 0.5"
    )["both"]
    assert found["votes"] == pytest.approx((681 / 34) ** 2, abs=4)
    assert found["elo_precision"] <= 17
    assert found["battles"] == 2 * found["votes"]
    assert (found["hours"], found["cost"]) == (found["battles"] / 10, 4 * found["battles"])


def test_the_table_has_task_success_only_with_agentic_scenarios():
    assert "For task success" in run("").stdout
    assert "there is no Task Success Rate" in run("--agentic-share 0").stdout


@pytest.mark.parametrize(
    "option",
    [
        "--agents 1",
        "--drop-out 1",
        "--agentic-share 50",
        "--agentic-share 1e-300",
        "--elo-precision nan",
        "--success-precision 0.05",
        "--pay-per-hour -1",
    ],
)
def test_bad_input_is_refused_by_name(option):
    result = run(option)
    assert result.exit_code == 2
    assert option.split()[0] in result.stderr
