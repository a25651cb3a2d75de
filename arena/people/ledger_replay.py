"""Repeats in a study's database what the ledger says happened without it."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlmodel import Session, col, delete, select

from arena.people import privacy
from arena.people.ledger import lost_batches
from arena.people.ledger.entries import Decided, Entry, Erased, Paid, known_names, remember
from arena.store.tables import Account, AuditEntry, Participant


class Replayed(NamedTuple):
    batches: list[int]
    erased: list[str]


def replay(db: Session, author: str, entries: Iterable[Entry]) -> Replayed:
    """Skips the entries that the database knows, so repeating it does no harm."""
    known = known_names(db)
    new = {entry.name: entry for entry in entries if entry.name not in known}
    people = set(db.exec(select(Participant.id)))
    batches, erased = [], []
    for entry in new.values():
        if isinstance(entry, Paid):
            batches.append(entry)
        elif isinstance(entry, Decided):
            _repeat_decision(db, entry)
        elif isinstance(entry, Erased) and entry.participant in people:
            privacy.erase_rows(db, author, entry.participant, entry.earned_code, "after a restore")
            erased.append(entry.participant)
        else:
            remember(db, entry)
    return Replayed(lost_batches.put_back(db, author, batches), erased)


def _repeat_decision(db: Session, entry: Decided) -> None:
    """Logs the decision under its own time. Of several about someone's pay, the latest holds."""
    db.add(AuditEntry(**entry.model_dump(exclude={"kind"}), detail="from the ledger"))
    if entry.action == "removed an account":
        existed = col(Account.created_at) < entry.created_at
        db.exec(delete(Account).where(col(Account.name) == entry.subject, existed))
    elif participant := db.get(Participant, entry.subject):
        about_pay = col(AuditEntry.action).in_(("withheld pay", "released pay"))
        actions = select(AuditEntry.action).where(AuditEntry.subject == entry.subject, about_pay)
        latest = db.exec(actions.order_by(col(AuditEntry.created_at).desc())).first()
        participant.pay_withheld = latest == "withheld pay"
