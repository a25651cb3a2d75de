"""Silence proves that a process is dead only while the database takes writes."""

import itertools

import pytest
from sqlmodel import select, update

from arena.base.problems import Outage
from arena.battles import orphans
from arena.battles.orphans import LOOKS_UNTIL_DEAD
from arena.capacity import leases
from arena.capacity.agent_status import read_statuses
from arena.results.overview import overview
from arena.store.tables import Call, Lease, Worker


@pytest.fixture
def study(paid):
    """With its one line in a call, and with every sign of life as old as a long stall leaves it."""
    study = paid(capacity=1)
    study.caller, study.other = study.person(1), study.person(2)
    for person in (study.caller, study.other):
        person.post("battles").raise_for_status()
    study.call = study.caller.call("a", ending=None)
    with study.database.write() as db:
        db.add(Worker(replica="", role="media", status={}))
        db.exec(update(Lease).values(expires_at=0))
        db.exec(update(Worker).values(seen_at=0))
    return study


def look(watch, times):
    for _ in range(times):
        watch.look()


def found(study):
    """The call's ending, the free lines, and how many agents are ready."""
    with study.database.read() as db:
        ready = read_statuses(db).ready(study.study)
        return db.get_one(Call, study.call).ending, leases.free_lines(db, None, 1), len(ready)


@pytest.mark.slow
def test_the_first_requests_after_a_stall_find_the_line_busy_and_the_agents_there(study):
    battle = study.other.post("resume").json()["battle"]
    assert (battle["step"], study.other.state["agents"]["status"]) == ("call", "ready")
    refused = study.other.post(f"battles/{battle['id']}/calls/a", sdp="v=0", type="offer")
    assert (refused.status_code, study.other.post("queue").json()) == (503, {"place": 1})
    assert found(study) == (None, 0, 2)


@pytest.mark.slow
def test_old_reports_mean_a_stall_to_a_server_and_a_crash_to_a_command(study):
    with study.database.read() as db:
        assert overview(db, study.study)["agents"][0]["status"] == "not_running"
    assert study.operator.get("/api/study").json()["agents"][0]["status"] == "ready"


@pytest.mark.slow
def test_a_process_that_died_frees_its_line(study):
    look(watch := orphans.Watch(study.database), LOOKS_UNTIL_DEAD - 1)
    assert found(study) == (None, 0, 2)
    watch.look()
    assert found(study) == ("server_fault", 1, 0)


@pytest.mark.slow
def test_any_sign_of_life_starts_the_count_again(study):
    look(watch := orphans.Watch(study.database), LOOKS_UNTIL_DEAD - 1)
    with study.database.write() as db:  # Itself held up for long, so it is old when it arrives.
        db.exec(update(Lease).values(expires_at=1))
        db.exec(update(Worker).values(seen_at=1))
    look(watch, LOOKS_UNTIL_DEAD - 1)
    assert found(study) == (None, 0, 2)


@pytest.mark.slow
def test_a_stall_starts_the_count_again(study, monkeypatch):
    look(watch := orphans.Watch(study.database), LOOKS_UNTIL_DEAD - 1)
    with monkeypatch.context() as patch:
        patch.setattr(orphans.time, "monotonic", itertools.count(step=12).__next__)
        watch.look()
    look(watch, LOOKS_UNTIL_DEAD - 1)
    assert found(study) == (None, 0, 2)


@pytest.mark.slow
def test_a_database_that_grants_its_lock_but_stores_nothing_is_an_outage(study, monkeypatch):
    def full_disk(*_):
        raise Outage("The database failed: database or disk is full")

    look(watch := orphans.Watch(study.database), LOOKS_UNTIL_DEAD - 1)
    with monkeypatch.context() as patch, pytest.raises(Outage):
        patch.setattr(orphans, "store_setting", full_disk)
        watch.look()
    look(watch, LOOKS_UNTIL_DEAD - 1)
    assert found(study) == (None, 0, 2)


@pytest.mark.slow
@pytest.mark.parametrize(("is_alive", "ending"), [(True, None), (False, "server_fault")])
def test_a_command_gives_the_server_time_to_renew(study, monkeypatch, is_alive, ending):
    def meanwhile(_):
        with study.database.write() as db:
            leases.renew(db, db.exec(select(Lease.id)).all() if is_alive else [])

    monkeypatch.setattr(orphans.time, "sleep", meanwhile)
    orphans.end_orphaned_calls(study.database)
    assert found(study)[0] == ending
