"""Puts batches that were made after a backup into the database that was restored from it."""

import itertools
from collections import Counter
from collections.abc import Sequence

from sqlmodel import Session, col, select

from arena.people.ledger.entries import Line, Paid, known_entries, known_names, remember, remembered
from arena.people.tokens import hashed
from arena.store.tables import Battle, Call, Earning, Participant, PayBatch, Recruit
from arena.study import audit


def prolific_payee(prolific_id: str) -> str:
    """Hashes an id from a Prolific file, since a ledger must hold no recruiting id."""
    return f"prolific:{hashed(prolific_id.lower())}"


def payees(db: Session) -> dict[str, str]:
    """The participant whom each payee stands for. Whoever joined after the backup is not here."""
    found = {who: who for who in db.exec(select(Participant.id))}
    recruits = select(Recruit.name, Recruit.participant_id).where(Recruit.source == "prolific")
    return found | {prolific_payee(name): who for name, who in db.exec(recruits) if who}


def known_batches(db: Session) -> list[Paid]:
    entries = known_entries(db, known_names(db))
    return [entry for entry in entries if isinstance(entry, Paid) and not entry.same_as]


def pay_alike(one: Paid, other: Paid, people: dict[str, str]) -> bool:
    """Whether the two have the same file, as far as this database can tell."""
    return one.format == other.format and _sums(one, people) == _sums(other, people)


def put_back(db: Session, author: str, batches: Sequence[Paid]) -> list[int]:
    """Marks the batches as paid, and returns their numbers. A taken number is replaced."""
    if not batches:
        return []
    people, numbers = payees(db), []
    for batch in sorted(batches, key=lambda batch: batch.created_at):
        if same := _same_batch(db, batch, people):
            remember(db, batch.model_copy(update={"same_as": same.name}))
            continue
        taken = set(db.exec(select(PayBatch.id)))
        number = batch.number
        if number is None or number in taken:
            reserved = taken | {other.number for other in batches}
            number = next(free for free in itertools.count(1) if free not in reserved)
        fields = batch.model_dump(include={"format", "currency", "author", "created_at"})
        db.add(PayBatch(id=number, **fields))
        db.flush()
        for line in batch.lines:
            if who := people.get(line.payee):
                _mark_as_paid(db, batch, number, line._replace(payee=who))
        remember(db, batch.model_copy(update={"number": number, "same_as": None}))
        source = "its file" if batch.made_between else "the ledger"
        audit.note(db, author, "put back a pay batch", str(number), f"from {source}")
        numbers.append(number)
    return numbers


def unpaid_before(db: Session, participant_id: str, moment: float) -> Sequence[Earning]:
    """Unpaid earnings from before `moment`: those due, then those of calls that still ran."""
    later_calls = select(Call.id).where(Call.started_at > moment)
    later_battles = select(Battle.id).where(Battle.created_at > moment)
    query = (
        select(Earning)
        .join(Participant)
        .where(
            Participant.id == participant_id,
            Participant.created_at <= moment,
            col(Earning.batch_id).is_(None),
            col(Earning.earned_by).not_in(later_calls),
            col(Earning.earned_by).not_in(later_battles),
        )
    )
    return db.exec(query.order_by(col(Earning.is_due).desc(), col(Earning.earned_by))).all()


def _spend(db: Session, batch: Paid, number: int, line: Line, moment: float) -> int:
    """Covers the payee's earnings with a sum from a file. Returns what is left of the sum."""
    left = line.amount
    for earning in unpaid_before(db, line.payee, moment):
        if earning.currency != batch.currency:
            continue
        if earning.amount > left:
            if earning.is_due:  # Only a part was paid, and the rest stays owed.
                earning.amount -= left
            break
        earning.is_due, earning.batch_id = True, number
        left -= earning.amount
    return left


def _mark_as_paid(db: Session, batch: Paid, number: int, line: Line) -> None:
    if batch.made_between:
        line = Line(line.payee, batch.name, _spend(db, batch, number, line, batch.made_between[1]))
        if not line.amount:
            return
    earning = db.get(Earning, (line.payee, line.earned_by))
    if earning is None:
        paid = {"participant_id": line.payee, "currency": batch.currency, "is_due": True}
        earning = Earning.model_validate(line._asdict() | paid)
        db.add(earning)
    earning.is_due, earning.batch_id = True, earning.batch_id or number


def _same_batch(db: Session, batch: Paid, people: dict[str, str]) -> Paid | None:
    """Finds the batch if it has arrived before, as it may come from a file and a ledger."""
    earlier = remembered(db, Paid)
    matched = {entry.same_as for entry in earlier}
    for other in known_batches(db) if batch.made_between else earlier:
        from_file, as_made = (batch, other) if batch.made_between else (other, batch)
        if as_made.made_between or not from_file.made_between:
            continue
        if other.same_as or other.name in matched:
            continue
        after, before = from_file.made_between
        if after < as_made.created_at < before and pay_alike(batch, other, people):
            return other
    return None


def _sums(batch: Paid, people: dict[str, str]) -> Counter[str | None]:
    sums: Counter[str | None] = Counter()
    for line in batch.lines:
        sums[people.get(line.payee)] += line.amount
    return sums
