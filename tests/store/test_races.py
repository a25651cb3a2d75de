"""Two processes race for each rule that a lock protects, on PostgreSQL.

The first write is held open just before its commit. The second, from another `Database`, runs
until it ends or waits for a lock. Then the first commits. No test depends on luck or speed.
"""

import contextlib
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import event
from sqlmodel import Session, func, select, update

from arena.base.refusals import OutOfTurn
from arena.battles import orphans, steps
from arena.capacity import leases, limits, worker_groups
from arena.people import payout, privacy
from arena.runtime.config import WorkerConfig, report_status
from arena.store import tables as t
from arena.store.database import Database
from arena.store.locks import Concern, lock
from arena.store.outcomes import annotate
from tests.support.paid_study import AGENTS, PaidStudy, Person, from_prolific
from tests.support.server import wait_for

pytestmark = pytest.mark.postgresql_only
OFFER = {"sdp": "v=0", "type": "offer"}


@pytest.fixture
def race(postgres):
    """Returns both results, and whether the second had to wait for the first."""

    def run(first, second):
        is_held, may_commit = threading.Event(), threading.Event()

        def hold(db):
            db.flush()
            has_written = db.scalar(select(func.txid_current_if_assigned()))
            if has_written and not is_held.is_set():
                is_held.set()
                may_commit.wait()

        def is_waiting():
            return postgres.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchone()

        event.listen(Session, "before_commit", hold)
        with contextlib.ExitStack() as stack:
            stack.callback(event.remove, Session, "before_commit", hold)
            pool = stack.enter_context(ThreadPoolExecutor(2))
            stack.callback(may_commit.set)
            one = pool.submit(first)
            assert is_held.wait(30), one.result()
            two = pool.submit(second)
            wait_for(lambda: two.done() or is_waiting(), 60)
            waited = not two.done()
        return one.result(), two.exception() or two.result(), waited

    return run


def replica_of(study):
    """Another web process, with a `Database` of its own."""
    other = object.__new__(PaidStudy)
    other.folder = study.folder
    other.restart()
    return other


def elsewhere(person):
    """The same browser, served by another replica."""
    twin = Person(replica_of(person.study))
    twin.client = TestClient(twin.study.app, cookies=person.client.cookies)
    return twin


def two_people(study, with_battles=False):
    people = study.person(1), elsewhere(study.person(2))
    if with_battles:
        for person in people:
            person.post("battles").raise_for_status()
    return people


def asks(person, path, **body):
    return lambda: person.post(path, **body).status_code


def dials(person):
    return asks(person, f"battles/{person.state['battle']['id']}/calls/a", **OFFER)


def writes(study, call, change):
    database = Database(study.folder)

    def write():
        with database.write_call(call) as db:
            change(db)

    return write


def rows(study, column):
    with study.database.read() as db:
        return db.exec(select(column)).all()


def test_an_open_write_holds_up_no_other_participant_heartbeat_or_job(paid, race):
    study = paid()
    slow, other = two_people(study)
    slow.post("battles")
    call = slow.call("a", ending=None)
    database = other.study.database
    config = WorkerConfig(study=study.study, secret="", on_loopback=True)

    def everything_else():
        other.study.person(3)
        done, _ = other.battle()
        writes(study, done, lambda db: annotate(db, done, "arena", "1", words={"text": "hi"}))()
        writes(study, done, lambda db: limits.charge(db, db.get_one(t.Call, done), 1))()
        report_status(config, database, "media", {})
        with database.write("leases") as db:
            assert leases.renew(db, [call]) == {call: False}
        return other.post("withdraw").json()["participant"]["stage"]

    assert race(asks(slow, "leave"), everything_else) == (200, "withdrawn", False)


def test_the_last_line_goes_to_one(paid, race):
    one, two = two_people(paid(capacity=1), with_battles=True)
    assert race(dials(one), dials(two)) == (200, 503, True)


def test_the_last_line_is_held_for_one(paid, race):
    one, two = two_people(paid(capacity=1))
    first, second, _ = race(lambda: one.post("queue").json(), lambda: two.post("queue").json())
    assert (first, second) == ({"place": 0}, {"place": 1})


def test_a_replica_that_drains_counts_the_call_that_is_beginning(paid, race):
    study = paid()
    one, two = two_people(study, with_battles=True)
    config = WorkerConfig(study=study.study, secret="", on_loopback=True)

    def drain():
        report_status(config, two.study.database, "web", {"draining": True})
        with two.study.database.read() as db:
            return worker_groups.calls_on(db, "")

    assert race(dials(one), drain) == (200, 1, True)


@pytest.mark.parametrize(("most", "second", "status"), [(1, 2, 403), (9, 1, 200)])
def test_the_last_place_or_one_link_makes_one_participant(paid, race, most, second, status):
    study = paid(max_participants=most)
    one = asks(Person(study), "participants", **from_prolific(1))
    two = asks(Person(replica_of(study)), "participants", **from_prolific(second))
    assert race(one, two) == (200, status, True)
    assert len(rows(study, t.Participant.id)) == 1


def test_the_first_two_consents_share_one_text(paid, race):
    study = paid()
    people = Person(study), Person(replica_of(study))
    for number, person in enumerate(people):
        person.post("participants", **from_prolific(number))
    first, second, _ = race(people[0].agree, people[1].agree)
    assert (first.status_code, second.status_code, len(rows(study, t.Consent))) == (200, 200, 2)


PRICED = [agent | {"prices": {"minutes": 1}} for agent in AGENTS]


@pytest.mark.parametrize(
    "limit",
    [{"target_battles": 1}, {"agents": PRICED, "time_limit_seconds": 60, "spending_cap": 2}],
)
def test_the_last_battle_under_the_target_or_the_cap_goes_to_one(paid, race, limit):
    one, two = two_people(paid(**limit))
    assert race(asks(one, "battles"), asks(two, "battles")) == (200, 503, True)


def test_a_participant_gets_one_open_battle_and_one_vote(paid, race):
    study = paid()
    person = study.person(1)
    twin = elsewhere(person)
    assert race(asks(person, "battles"), asks(twin, "battles")) == (200, 200, True)
    [battle] = rows(study, t.Battle.id)
    person.call("a"), person.call("b")
    path = f"battles/{battle}/vote"
    votes = asks(person, path, choice="a_much"), asks(twin, path, choice="b_much")
    assert race(*votes) == (200, 200, True)
    assert rows(study, t.Vote.choice) == ["a_much"]


def test_a_call_keeps_its_first_ending(paid, race):
    study = paid()
    person = study.person(1)
    person.post("battles")
    call = person.call("a", ending=None)
    race(
        writes(study, call, lambda db: steps.end_call(db, call, "hung_up", "", 60)),
        writes(study, call, lambda db: steps.end_call(db, call, "server_fault", "", 0)),
    )
    assert rows(study, t.Call.ending) == ["hung_up"]


def test_no_cost_is_lost_from_the_total(paid, race):
    study = paid()
    one, two = (study.person(number).battle()[0] for number in (1, 2))
    race(
        writes(study, one, lambda db: limits.charge(db, db.get_one(t.Call, one), 1)),
        writes(study, two, lambda db: limits.charge(db, db.get_one(t.Call, two), 2)),
    )
    with study.database.read() as db:
        assert limits.spent(db) == 3


def test_an_earning_is_in_one_batch(paid, race):
    study = paid()
    study.person(1).battle()
    payout.ledger.save(study.database, even_if_empty=True)
    other = Database(study.folder)

    def second():
        with other.write(Concern.PAY) as db:
            return payout.pay.make_batch(db, "two", "csv")

    batch, refusal, _ = race(lambda: payout.new_batch(study.database, "one", "csv"), second)
    assert isinstance(refusal, OutOfTurn)
    assert rows(study, t.Earning.batch_id) == [batch.id] * 2


@pytest.mark.parametrize("erasure_is_first", [True, False])
def test_no_annotation_outlives_an_erasure(paid, race, erasure_is_first):
    study = paid()
    person = study.person(1)
    call, who = person.battle()[0], person["id"]
    note = writes(study, call, lambda db: annotate(db, call, "arena", "1", words={"text": "hi"}))

    def erase():
        privacy.erase(study.database, "operator", who, study.study)

    *_, waited = race(erase, note) if erasure_is_first else race(note, erase)
    assert (waited, rows(study, t.Annotation), rows(study, t.Call.erased)) == (True, [], [True] * 2)


def test_a_change_to_the_whole_study_is_missed_by_no_draw(paid, race):
    study = paid()
    person = elsewhere(study.person(1))
    paused = race(
        lambda: study.operator.post("/api/study/pause").status_code, asks(person, "battles")
    )
    assert paused == (200, 503, True)


def test_a_lease_that_cannot_be_renewed_is_not_taken_for_dead(paid, race):
    study = paid()
    person = study.person(1)
    person.post("battles")
    call = person.call("a", ending=None)
    with study.database.write() as db:
        db.exec(update(t.Lease).values(expires_at=0))
    watch = orphans.Watch(Database(study.folder))

    def look_for_long():
        for _ in range(orphans.LOOKS_UNTIL_DEAD):
            watch.look()

    assert race(asks(person, "leave"), look_for_long) == (200, None, False)
    assert rows(study, t.Lease.id) == [call]
    look_for_long()
    assert rows(study, t.Call.ending) == ["server_fault"]


def test_locks_taken_out_of_order_are_refused(paid):
    with pytest.raises(RuntimeError, match="must not"), paid().database.write(Concern.LINES) as db:
        lock(db, Concern.DRAWS)
