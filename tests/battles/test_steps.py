from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlmodel import select

from arena.base.refusals import Busy, OutOfTurn
from arena.battles import orphans, steps
from arena.battles.assignment import assign
from arena.call.endings import Ending
from arena.capacity import leases
from arena.catalog.study import load_study
from arena.people import participants
from arena.results import queries
from arena.results.dataset import read_dataset
from arena.results.pair_chances import adaptive_chances
from arena.results.report.analysis import analyse
from arena.review import process_call
from arena.store.tables import Battle, Lease
from tests.support.stored_calls import open_database


@pytest.fixture
def study(study_folder):
    return load_study(study_folder)


@pytest.fixture
def database(study):
    return open_database(study)


def new_battle(db, study, scenario="new_patient_dental", participant=None, chances=None):
    study = study.model_copy(
        update={"scenarios": [s for s in study.scenarios if scenario in (None, s.id)]}
    )
    return assign(
        db, study, participant or participants.create(db)[0].id, study.enabled_agents, chances
    )


def hold(db, battle, side, ending=Ending.HUNG_UP):
    call = steps.begin_call(db, battle, side, capacity=5)
    steps.end_call(db, call.id, ending, "", 10)
    return call


def test_no_step_can_be_skipped_or_repeated(database, study):
    with database.write() as db:
        battle = new_battle(db, study)
        for side, other in ("ab", "ba"):
            for early in (
                lambda: steps.vote(db, battle, "a_much", ""),
                lambda side=side: steps.answer(db, battle, side, "yes"),
                lambda other=other: steps.begin_call(db, battle, other, 5),
            ):
                with pytest.raises(OutOfTurn):
                    early()
            hold(db, battle, side)
            steps.answer(db, battle, side, "yes")
        assert steps.step_of(db, battle).name == "vote"


def test_a_vote_counts_once_however_often_it_is_sent(database, study):
    with database.write() as db:
        battle = new_battle(db, study)
        for side in "ab":
            hold(db, battle, side)
            steps.answer(db, battle, side, "yes")

    def send(_):
        with database.write() as db:
            steps.vote(db, db.get_one(Battle, battle.id), "a_much", "")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(send, range(16)))
    with database.read() as db:
        assert len(queries.counted_votes(db)) == 1


def test_a_broken_call_is_repeated_once_and_is_no_loss(database, study):
    with database.write() as db:
        battle = new_battle(db, study)
        calls = [hold(db, battle, "a", Ending.PROVIDER_OUTAGE)]
        assert steps.step_of(db, battle) == steps.Step("call", "a", "dropped")
        calls.append(hold(db, battle, "a", Ending.SERVER_FAULT))
        assert steps.step_of(db, battle).name == "void"
    for call in calls:
        process_call.process(database, study, call.id)
    with database.read() as db:
        [row] = (s for s in analyse(read_dataset(db)).standings if s.success)
    assert (row.success.eligible, row.calls["unverifiable"], row.success_rate, row.rating) == (
        0,
        2,
        None,
        None,
    )


def test_an_open_battle_does_not_show_on_the_leaderboard(database, study):
    with database.write() as db:
        call = hold(db, new_battle(db, study), "a")
    process_call.process(database, study, call.id)
    with database.read() as db:
        assert queries.call_rows(db)[0].verdict
        assert not any(s.success for s in analyse(read_dataset(db)).standings)


def test_capacity_is_freed_when_a_lease_runs_out(database, study):
    with database.write() as db:
        battle = new_battle(db, study)
        steps.begin_call(db, battle, "a", capacity=1)
        with pytest.raises(Busy):
            leases.take(db, None, capacity=1)
        db.exec(select(Lease)).one().expires_at = 0
    orphans.end_orphaned_calls(database)
    with database.write() as db:
        assert steps.step_of(db, battle).retry == "dropped"
        leases.take(db, None, capacity=1)


def cell(battle):
    return battle.scenario, battle.agent_a, battle.agent_b


@pytest.fixture
def trio(study):
    agents = [agent.model_copy(update={"enabled": True}) for agent in study.agents[:3]]
    return study.model_copy(
        update={"agents": agents, "settings": study.settings.model_copy(update={"seed": 7})}
    )


def test_each_block_holds_every_cell_once_and_a_voided_one_comes_again(trio):
    with open_database(trio).write() as db:
        blocks = [[new_battle(db, trio, None) for _ in range(2 * 6)] for _ in range(2)]
        assert [len(set(map(cell, block))) for block in blocks] == [12, 12]
        assert list(map(cell, blocks[0])) != list(map(cell, blocks[1]))
        steps.void(db, blocks[0][3], "the provider failed")
        assert cell(new_battle(db, trio, None)) == cell(blocks[0][3])


def test_the_seed_decides_the_order_and_a_participant_meets_no_repeat(trio):
    def draws():
        with open_database(trio).read() as db:  # Never committed.
            participant = participants.create(db)[0].id
            return [cell(new_battle(db, trio, None, participant)) for _ in range(3)]

    assert (made := draws()) == draws()
    assert made[0][0] != made[1][0] and len({frozenset(c[1:]) for c in made}) == 3


@pytest.mark.slow
def test_adaptive_assignment_stores_its_chance(trio):
    with open_database(trio).write() as db:
        chances = adaptive_chances(db, trio.enabled_agents)
        assert list(chances.values()) == pytest.approx([1 / 3] * 3)
        rare, _, usual = chances
        made = [new_battle(db, trio, chances={rare: 0.1, usual: 0.9}) for _ in range(40)]
    counts = Counter((frozenset(cell(battle)[1:]), battle.chance) for battle in made)
    assert counts[frozenset(usual), 0.9] + counts[frozenset(rare), 0.1] == 40
    assert counts[frozenset(usual), 0.9] > 30


def test_a_battle_with_a_withdrawn_agent_is_void(database, study):
    with database.write() as db:
        battle = new_battle(db, study)
        steps.void_if_stale(db, battle, {battle.agent_a, battle.agent_b})
        assert steps.step_of(db, battle).name == "call"
        steps.void_if_stale(db, battle, {battle.agent_a})
        assert steps.step_of(db, battle).name == "void"
