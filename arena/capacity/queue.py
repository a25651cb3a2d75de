"""The queue of participants who wait for a line, when all are busy."""

import time

from sqlalchemy.orm import aliased
from sqlmodel import Session, col, delete, func, select

from arena.store.database import NOW, WHO, quick_rows
from arena.store.tables import QueueEntry

# A place is kept this long without a sign of life. Hidden tabs ask only once a minute.
_PLACE_SECONDS, _TURN_SECONDS = 75, 30
_RENEW_SECONDS = 10
_OTHER = aliased(QueueEntry)
_AHEAD = select(func.count()).where(_OTHER.expires_at > NOW, _OTHER.since < QueueEntry.since)
_PLACE = select(QueueEntry.expires_at, _AHEAD.scalar_subquery()).where(
    QueueEntry.participant_id == WHO
)


def join(db: Session, participant_id: str, since: float, free_lines: int) -> int:
    """Gives the place in the queue, or 0 if a line is now held for them."""
    db.exec(delete(QueueEntry).where(col(QueueEntry.expires_at) < time.time()))
    entry = db.get(QueueEntry, participant_id)
    if entry is None:
        db.add(entry := QueueEntry(participant_id=participant_id, since=since, expires_at=0))
    place = max(ahead_of(db, participant_id) + 1 - free_lines, 0)
    entry.expires_at = time.time() + (_PLACE_SECONDS if place else _TURN_SECONDS)
    if not place:
        entry.since = 0  # Or someone whose battle is older could still take the line.
    return place


def keep_place(db: Session, participant_id: str, free_lines: int, renew: bool) -> int | None:
    """The short way, for someone in the queue who still has to wait. Most questions are such.

    Without `renew` it only reads, and answers only for those who were renewed lately.
    """
    expires_at, ahead = quick_rows(db, _PLACE, participant_id).first() or (0, 0)
    least = 0 if renew else _PLACE_SECONDS - _RENEW_SECONDS
    if ahead < free_lines or expires_at < time.time() + least:
        return None
    if renew:
        db.get_one(QueueEntry, participant_id).expires_at = time.time() + _PLACE_SECONDS
    return int(ahead + 1 - free_lines)


def ahead_of(db: Session, participant_id: str | None) -> int:
    """All who wait, for someone who has not joined them."""
    if own := quick_rows(db, _PLACE, participant_id).first():
        return int(own[1])
    return db.exec(select(func.count()).where(QueueEntry.expires_at > time.time())).one()


def leave(db: Session, participant_id: str | None) -> None:
    db.exec(delete(QueueEntry).where(col(QueueEntry.participant_id) == participant_id))
