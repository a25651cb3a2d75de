import contextlib
import itertools

import pytest
from sqlmodel import delete, update

from arena.base.problems import Outage
from arena.battles import orphans
from arena.battles.steps import end_call
from arena.store.tables import Lease, QueueEntry


def place(person):
    return person.post("queue").json()["place"]


def test_a_line_that_is_held_goes_to_nobody_whose_battle_is_older(paid):
    study = paid(capacity=1)
    older, younger = study.person(1), study.person(2)
    older.post("battles"), younger.post("battles")
    assert [place(younger), place(older)] == [0, 1]
    younger.call("a")
    with study.database.write() as db:
        db.exec(delete(Lease))
    assert [place(older), place(younger)] == [0, 1]


@pytest.mark.slow
def test_those_who_wait_get_lines_in_order_and_a_battle_in_progress_goes_first(paid):
    study = paid(capacity=1)
    caller, early, late = (study.person(number) for number in range(3))
    battle = caller.post("battles").json()["battle"]["id"]
    call = caller.call("a", ending=None)
    assert [place(early), place(late)] == [1, 2]
    with study.database.write() as db:
        end_call(db, call, "hung_up", "", 60)
    assert [place(early), place(late)] == [0, 1]
    assert late.post("echo", sdp="v=0", type="offer").status_code == 503
    caller.post(f"battles/{battle}/answers/a", completed="yes")
    assert [place(caller), place(early), place(late)] == [1, 0, 2]
    assert early.post("echo", sdp="v=0", type="offer").is_success
    assert [place(caller), place(late)] == [1, 2]


@pytest.fixture
def queued(paid):
    """A study whose one line is busy, and two who wait with places as old as a long stall."""
    study = paid(capacity=1)
    holder, study.early, study.late = (study.person(number) for number in range(3))
    assert [place(holder), place(study.early), place(study.late)] == [0, 1, 2]
    with study.database.write() as db:
        db.exec(update(QueueEntry).where(QueueEntry.since > 0).values(expires_at=0))
    return study


def test_a_place_that_nobody_renews_is_dropped(queued):
    assert place(queued.late) == 2
    orphans.Watch(queued.database).look()
    assert [place(queued.late), place(queued.early)] == [1, 2]


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["slow", "down"])
def test_no_place_expires_during_a_stall_or_before_it_could_be_renewed(queued, monkeypatch, kind):
    def fail(*_):
        raise Outage("The database failed")

    watch = orphans.Watch(queued.database)
    with monkeypatch.context() as patch, contextlib.suppress(Outage):
        if kind == "slow":
            patch.setattr(orphans.time, "monotonic", itertools.count(step=12).__next__)
        else:
            patch.setattr(orphans, "store_setting", fail)
        watch.look()
    for _ in range(orphans.LOOKS_AFTER_STALL):
        watch.look()
    assert place(queued.late) == 2
    watch.look()
    assert place(queued.late) == 1
