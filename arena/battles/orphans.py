"""Finds processes that died, ends their calls and frees their lines.

A process shows that it lives by writing to the database. Its silence therefore proves nothing
while the database is stalled or down, and counts only while others can write. The same holds for a
participant who waits in the queue.
"""

import time
from collections.abc import Collection

from sqlmodel import Session, select

from arena.battles import steps
from arena.call.endings import Ending
from arena.capacity import leases, queue
from arena.capacity.agent_status import known_workers, worker_lock
from arena.record.reader import UnreadableRecord, read_record
from arena.store.database import Database
from arena.store.locks import Concern
from arena.store.settings import store_setting
from arena.store.tables import Lease, Worker

LOOK_SECONDS = 0.5
# Ten seconds, in which a process also gets over a connection that an outage left hanging.
LOOKS_UNTIL_DEAD = 20
# A replica that does not have the record waits longer, since the one that does may find the
# call's true ending in it.
_MORE_LOOKS_ELSEWHERE = 6
# Leases are renewed twice a second, and workers report every 3 s.
_LATE_RENEWAL_SECONDS, _LATE_REPORT_SECONDS = 2, 5
_STALL_SECONDS = 5
# After a stall, all who wait in the queue get the full time to renew their places.
LOOKS_AFTER_STALL = int(queue.PLACE_SECONDS / LOOK_SECONDS)

# By their last sign of life, so that a new sign starts a new count.
Silent = dict[tuple[object, ...], Lease | Worker]


class Watch:
    """Counts the looks in a row at which a lease or worker was silent, though it could write."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._silences: dict[tuple[object, ...], int] = {}
        self._looks_until_places_expire = 0

    def look(self) -> None:
        """To be called every `LOOK_SECONDS`. A stall or an outage starts every count again."""
        earlier, self._silences = self._silences, {}
        looks_left = self._looks_until_places_expire
        self._looks_until_places_expire = LOOKS_AFTER_STALL
        began = time.monotonic()
        with self._database.read() as db:
            silent = _silent(db)
            drops_places = not looks_left and queue.any_expired(db)
        if silent or drops_places:
            with self._database.write(Concern.WATCH) as db:
                # A real write, since a full disk still grants the lock.
                store_setting(db, "last_look", {"at": time.time()})
                if drops_places:
                    queue.drop_expired(db)
                silent = _silent(db, only_writable=True)
                if time.monotonic() - began > _STALL_SECONDS:
                    db.rollback()
        if time.monotonic() - began > _STALL_SECONDS:
            return
        self._looks_until_places_expire = max(looks_left - 1, 0)
        self._count_silences(silent, earlier)

    def _count_silences(self, silent: Silent, earlier: dict[tuple[object, ...], int]) -> None:
        silences = {last_sign: earlier.get(last_sign, 0) + 1 for last_sign in silent}
        for last_sign, row in silent.items():
            if silences[last_sign] < self._looks_needed(row):
                continue
            if isinstance(row, Lease):
                _end_call(self._database, row)
            else:
                _forget(self._database, row)
        self._silences = silences

    def _looks_needed(self, row: Lease | Worker) -> int:
        records = self._database.records
        if isinstance(row, Lease) and records.is_shared and not records.folder(row.id).exists():
            return LOOKS_UNTIL_DEAD + _MORE_LOOKS_ELSEWHERE
        return LOOKS_UNTIL_DEAD


def end_orphaned_calls(database: Database, only: Collection[str] | None = None) -> None:
    """Ends the calls of dead processes, for commands that may run without a server's watch."""
    watch = Watch(database)
    while True:
        with database.read() as db:
            is_expired = leases.not_renewed_for(leases.LEASE_SECONDS)
            expired = db.exec(select(Lease).where(is_expired)).all()
            replicas = {worker.replica for worker in known_workers(db, "media")}
        expired = [lease for lease in expired if only is None or lease.id in only]
        for lease in expired:
            if lease.replica not in replicas:
                _end_call(database, lease)
        if not any(lease.replica in replicas for lease in expired):
            return
        watch.look()
        time.sleep(LOOK_SECONDS)


def _silent(db: Session, only_writable: bool = False) -> Silent:
    """`only_writable` leaves out rows that another write holds, as their process cannot renew."""
    late_leases = select(Lease).where(leases.not_renewed_for(_LATE_RENEWAL_SECONDS))
    late_workers = select(Worker).where(Worker.seen_at < time.time() - _LATE_REPORT_SECONDS)
    if only_writable:
        late_leases = late_leases.with_for_update(skip_locked=True)
        late_workers = late_workers.with_for_update(skip_locked=True)
    found: Silent = {(lease.id, lease.expires_at): lease for lease in db.exec(late_leases)}
    for worker in db.exec(late_workers):
        found[worker_lock(worker), worker.seen_at] = worker
    return found


def _forget(database: Database, worker: Worker) -> None:
    with database.write(worker_lock(worker)) as db:
        now = db.get(Worker, (worker.replica, worker.role, worker.lane))
        if now and now.seen_at == worker.seen_at:
            db.delete(now)


def _end_call(database: Database, lease: Lease) -> None:
    """Ends a call as the server's fault, unless its record is here and holds another ending."""
    ending, detail, seconds = Ending.SERVER_FAULT, "The media process stopped.", 0.0
    try:
        record = read_record(database.records.folder(lease.id))
    except UnreadableRecord:
        pass
    else:
        seconds = record.seconds()
        for event in record.of_type("ended"):
            ending, detail = Ending(event["ending"]), event["detail"]
    with database.write_call(lease.id) as db:
        now = db.get(Lease, lease.id, with_for_update=True)
        if now and now.expires_at == lease.expires_at:
            steps.end_call(db, lease.id, ending, detail, seconds)
