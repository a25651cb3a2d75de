"""The locks that a write takes, so that what it has checked still holds when it commits.

`Database.write()` with no argument has the whole study to itself. That is always safe, and right
for rare changes such as closing the study. A frequent write names its subject instead, and on
PostgreSQL runs beside all writes that name another. A participant's id stands for all their rows:
consent, screening, battles, calls, annotations, votes and earnings.

A rule that spans participants has a `Concern`. The function that checks the rule calls `lock`
first, so its callers need not know of it. SQLite has one writer at a time and needs no locks, but
their order is checked there too, so that any test finds a possible deadlock.
"""

from enum import IntEnum, auto

from sqlalchemy import func, select
from sqlmodel import Session


class Concern(IntEnum):
    """In the order in which a write may take them, after its subject."""

    STAFF = auto()  # Accounts, sign-ins and notes in the audit log.
    ADMISSION = auto()  # One participant for each link, and `max_participants`.
    PAY = auto()  # An earning is in one batch, and batches are numbered without gaps.
    WATCH = auto()  # The search for processes that have died.
    DRAWS = auto()  # The balance of battles, the target and the spending cap.
    LINES = auto()  # Capacity, the queue, each agent's limit, and draining.
    RECORDS = auto()  # Where each record is, and what is left of it.
    SPENDING = auto()  # The running total of costs.


def lock(db: Session, name: str | Concern) -> None:
    """Waits for the lock of a subject or a concern, and holds it until the write ends.

    Read what the lock protects after this call. Rows that were loaded before it may be stale.
    """
    held: list[str | Concern] | None = db.info.get("locks")
    if held is None or name in held:  # A write that has the whole study keeps no list.
        return
    if held and _rank(name) <= _rank(held[-1]):
        raise RuntimeError(f"The lock {name!r} must not be taken after {held[-1]!r}.")
    held.append(name)
    db.info.pop("settings", None)
    if db.get_bind().dialect.name == "postgresql":
        key = func.hashtextextended(name.name if isinstance(name, Concern) else name, 0)
        db.connection().execute(select(func.pg_advisory_xact_lock(key)))


def _rank(name: str | Concern) -> int:
    return name if isinstance(name, Concern) else 0
