"""The queue of participants who wait for a line, when all are busy."""

import time

from sqlmodel import Session, col, delete, func, select

from arena.store.tables import Waiter

# A place is kept this long without a sign of life. Hidden tabs ask only once a minute.
_PLACE_SECONDS, _TURN_SECONDS = 75, 30
_RENEW_SECONDS = 10


def join(db: Session, participant_id: str, since: float, free_lines: int) -> int:
    """Gives the place in the queue, or 0 if a line is now held for them."""
    db.exec(delete(Waiter).where(col(Waiter.expires_at) < time.time()))
    waiter = db.get(Waiter, participant_id)
    if waiter is None:
        db.add(waiter := Waiter(participant_id=participant_id, since=since, expires_at=0))
    place = max(ahead_of(db, participant_id) + 1 - free_lines, 0)
    waiter.expires_at = time.time() + (_PLACE_SECONDS if place else _TURN_SECONDS)
    return place


def place_without_writing(db: Session, participant_id: str, free_lines: int) -> int | None:
    """For someone who asked lately, and still has to wait. Most questions are of this kind."""
    waiter = db.get(Waiter, participant_id)
    if waiter and waiter.expires_at > time.time() + _PLACE_SECONDS - _RENEW_SECONDS:
        return max(ahead_of(db, participant_id) + 1 - free_lines, 0) or None
    return None


def ahead_of(db: Session, participant_id: str | None) -> int:
    """All who wait, for someone who has not joined them."""
    query = select(func.count()).where(Waiter.expires_at > time.time())
    if own := db.get(Waiter, participant_id) if participant_id else None:
        query = query.where(Waiter.since < own.since)
    return db.exec(query).one()


def leave(db: Session, participant_id: str | None) -> None:
    db.exec(delete(Waiter).where(col(Waiter.participant_id) == participant_id))
