import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlmodel import select

from arena.call.endings import Ending
from arena.catalog.study import load_study
from arena.reports.leaderboard import leaderboard
from arena.store.database import Database
from arena.store.tables import Battle, Lease
from arena.study import after_call, battles, leases, participants, results
from arena.study.assignment import assign
from arena.study.refusals import Busy, OutOfTurn


@pytest.fixture
def study(study_folder):
    return load_study(study_folder)


@pytest.fixture
def database(study):
    database = Database(study.folder)
    database.migrate()
    return database


def new_battle(db, study, scenario="new_patient_dental"):
    participant, _ = participants.enrol(db)
    scenarios = [s for s in study.scenarios if scenario in (None, s.id)]
    return assign(
        db, participant.id, scenarios, study.enabled_agents, random.Random(participant.id)
    )


def hold(db, battle, side, ending=Ending.HUNG_UP):
    call = battles.begin_call(db, battle, side, capacity=5)
    battles.end_call(db, call.id, ending, "", 10)
    return call


def test_no_step_can_be_skipped_or_repeated(database, study):
    with database.write() as db:
        battle = new_battle(db, study)
        for side, other in ("ab", "ba"):
            for early in (
                lambda: battles.vote(db, battle, "a_much", ""),
                lambda side=side: battles.answer(db, battle, side, "yes"),
                lambda other=other: battles.begin_call(db, battle, other, 5),
            ):
                with pytest.raises(OutOfTurn):
                    early()
            hold(db, battle, side)
            battles.answer(db, battle, side, "yes")
        assert battles.step_of(db, battle).name == "vote"


def test_a_vote_counts_once_however_often_it_is_sent(database, study):
    with database.write() as db:
        battle = new_battle(db, study)
        for side in "ab":
            hold(db, battle, side)
            battles.answer(db, battle, side, "yes")

    def send(_):
        with database.write() as db:
            battles.vote(db, db.get_one(Battle, battle.id), "a_much", "")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(send, range(16)))
    with database.read() as db:
        assert len(results.counted_votes(db)) == 1


def test_a_broken_call_is_repeated_once_and_is_no_loss(database, study):
    with database.write() as db:
        battle = new_battle(db, study)
        calls = [hold(db, battle, "a", Ending.PROVIDER_OUTAGE)]
        assert battles.step_of(db, battle) == battles.Step("call", "a", "dropped")
        calls.append(hold(db, battle, "a", Ending.SERVER_FAULT))
        assert battles.step_of(db, battle).name == "void"
    for call in calls:
        after_call.process(database, study, call.id)
    with database.read() as db:
        [row] = leaderboard(db).rows
    assert (row.eligible, row.unverifiable, row.success_rate, row.elo) == (0, 2, None, None)


def test_an_open_battle_does_not_show_on_the_leaderboard(database, study):
    with database.write() as db:
        call = hold(db, new_battle(db, study), "a")
    after_call.process(database, study, call.id)
    with database.read() as db:
        assert results.call_rows(db)[0].verdict
        assert leaderboard(db).rows == []


def test_capacity_is_freed_when_a_lease_runs_out(database, study):
    with database.write() as db:
        battle = new_battle(db, study)
        battles.begin_call(db, battle, "a", capacity=1)
        with pytest.raises(Busy):
            leases.take(db, None, capacity=1)
        db.exec(select(Lease)).one().expires_at = 0
    after_call.end_orphaned_calls(database)
    with database.write() as db:
        assert battles.step_of(db, battle).retry == "dropped"
        leases.take(db, None, capacity=1)


def test_assignment_is_balanced_over_scenarios_and_order(database, study):
    with database.write() as db:
        made = [new_battle(db, study, None) for _ in range(2 * len(study.scenarios))]
    assert set(Counter(battle.scenario for battle in made).values()) == {2}
    first = Counter(battle.agent_a for battle in made)
    assert abs(first[made[0].agent_a] - first[made[0].agent_b]) <= 2


def test_a_battle_with_a_withdrawn_agent_is_void(database, study):
    with database.write() as db:
        battle = new_battle(db, study)
        battles.void_without(db, battle, {battle.agent_a, battle.agent_b})
        assert battles.step_of(db, battle).name == "call"
        battles.void_without(db, battle, {battle.agent_a})
        assert battles.step_of(db, battle).name == "void"
