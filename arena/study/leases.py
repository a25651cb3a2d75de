"""A live connection holds a lease. Leases enforce capacity, and expose a crashed process."""

import time
from collections.abc import Collection

from sqlmodel import Session, col, select

from arena.store.tables import Lease, new_id
from arena.study.refusals import ALL_LINES_BUSY, Busy

LEASE_SECONDS = 10
# A microphone check may still be closing when the next connection opens.
_MAX_PER_PARTICIPANT = 2


def take(db: Session, participant_id: str | None, capacity: int) -> Lease:
    live = db.exec(select(Lease).where(Lease.expires_at > time.time())).all()
    own = [lease for lease in live if participant_id and lease.participant_id == participant_id]
    if len(own) >= _MAX_PER_PARTICIPANT:
        raise Busy("Your last connection is still closing. Please try again in a moment.")
    if len(live) - len(own) >= capacity:
        raise Busy(ALL_LINES_BUSY)
    for old in own:
        old.leave_requested = True
    lease = Lease(
        id=new_id(), participant_id=participant_id, expires_at=time.time() + LEASE_SECONDS
    )
    db.add(lease)
    return lease


def renew(db: Session, ids: Collection[str]) -> dict[str, bool]:
    """For each lease that still exists, whether its participant has left."""
    leases = db.exec(select(Lease).where(col(Lease.id).in_(ids))).all()
    for lease in leases:
        lease.expires_at = time.time() + LEASE_SECONDS
    return {lease.id: lease.leave_requested for lease in leases}


def request_leave(db: Session, participant_id: str) -> None:
    for lease in db.exec(select(Lease).where(Lease.participant_id == participant_id)):
        lease.leave_requested = True


def release(db: Session, lease_id: str) -> None:
    if lease := db.get(Lease, lease_id):
        db.delete(lease)


def expired(db: Session) -> list[str]:
    return list(db.exec(select(Lease.id).where(Lease.expires_at <= time.time())))


def any_live(db: Session) -> bool:
    return db.exec(select(Lease.id).where(Lease.expires_at > time.time())).first() is not None
