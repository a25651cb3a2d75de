"""The queue of participants who wait for a line, when all are busy.

A place that has expired still counts, since nobody can renew one while the database is stalled.
`orphans` drops it, once the database has taken writes for long enough.
"""

import time

from sqlmodel import Session, col, delete, func, select, update

from arena.store.locks import Concern, lock
from arena.store.tables import QueueEntry

# A place is kept this long without a sign of life. Hidden tabs ask only once a minute.
PLACE_SECONDS = 75
# A free line is held this long for the participant whose turn it is.
_TURN_SECONDS = 30
_RENEW_SECONDS = 10


def join(db: Session, participant_id: str, since: float, free_lines: int) -> int:
    """Returns the participant's place, or 0 if a line is now held for them.

    `free_lines` must have been counted under the lock of `Concern.LINES`.
    """
    entry = db.get(QueueEntry, participant_id)
    if entry is None:
        entry = QueueEntry(participant_id=participant_id, since=since, expires_at=0)
        db.add(entry)
    place = max(ahead_of(db, participant_id) + 1 - free_lines, 0)
    entry.expires_at = time.time() + (PLACE_SECONDS if place else _TURN_SECONDS)
    if not place:
        entry.since = 0  # Or someone whose battle is older could still take the line.
    return place


def waiting_place(db: Session, participant_id: str, free_lines: int) -> tuple[int, bool]:
    """Returns the place of someone who still has to wait, or 0, and whether to renew it now."""
    entry = db.get(QueueEntry, participant_id)
    if entry is None:
        return 0, False
    place = max(ahead_of(db, participant_id) + 1 - free_lines, 0)
    return place, entry.expires_at < time.time() + PLACE_SECONDS - _RENEW_SECONDS


def renew(db: Session, participant_id: str) -> None:
    own = update(QueueEntry).where(col(QueueEntry.participant_id) == participant_id)
    db.exec(own.values(expires_at=time.time() + PLACE_SECONDS))


def ahead_of(db: Session, participant_id: str | None) -> int:
    """How many wait before this participant. That is all of them, if they have not joined."""
    query = select(func.count()).select_from(QueueEntry)
    if participant_id and (own := db.get(QueueEntry, participant_id)):
        query = query.where(QueueEntry.since < own.since)
    return db.exec(query).one()


def leave(db: Session, participant_id: str | None) -> None:
    db.exec(delete(QueueEntry).where(col(QueueEntry.participant_id) == participant_id))


def any_expired(db: Session) -> bool:
    expired = select(QueueEntry).where(QueueEntry.expires_at < time.time())
    return db.exec(expired).first() is not None


def drop_expired(db: Session) -> None:
    lock(db, Concern.LINES)
    db.exec(delete(QueueEntry).where(col(QueueEntry.expires_at) < time.time()))
