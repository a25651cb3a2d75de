"""What participants have earned, and the batches in which it is paid.

Nothing here reads a vote, a verdict or whether someone is excluded.
"""

from collections.abc import Collection, Sequence
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from sqlmodel import Session, col, func, select, update

from arena.base.refusals import NotFound, OutOfTurn
from arena.base.spreadsheet import csv_text
from arena.catalog.settings.participation import PaySettings
from arena.people.ledger.entries import Paid, open_gaps, remembered
from arena.store.tables import Earning, Participant, PayBatch, Recruit
from arena.study import audit

Format = Literal["prolific", "csv"]
Rate = Literal["screening", "per_call", "per_clip_battle"]
RECONCILE_FIRST = (
    "This study was restored from a backup, and what it owes may have been paid since. Before a "
    "new batch, run `arena reconcile` with the files of all batches made since the backup."
)


class Owed(NamedTuple):
    source: str
    withheld: bool
    currency: str
    people: int
    amount: Decimal


class Batch(NamedTuple):
    id: int
    format: str
    currency: str
    author: str
    created_at: float
    people: int
    amount: Decimal
    # Those of its people who joined after a backup that was restored. Its file lacks them.
    lost_people: int = 0


def earn(db: Session, participant_id: str, earned_by: str, rates: PaySettings, rate: Rate) -> None:
    """Stores an earning at today's rate, so that a later change alters nobody's pay.

    After a restore, someone may do again a screening or a clip battle that is already paid.
    """
    amount = int(100 * getattr(rates, rate))
    if amount and not db.get(Earning, (participant_id, earned_by)):
        db.add(
            Earning(
                participant_id=participant_id,
                earned_by=earned_by,
                amount=amount,
                currency=rates.currency,
                is_due=rate != "per_call",  # How the call ends decides that.
            )
        )


def earned(db: Session, ids: Collection[str]) -> dict[str, str]:
    """Each participant's earnings as text. Those who have earned nothing are left out."""
    sums: dict[str, list[str]] = {}
    query = select(Earning.participant_id, Earning.currency, func.sum(Earning.amount))
    query = query.where(Earning.is_due, col(Earning.participant_id).in_(ids))
    for who, currency, amount in db.exec(query.group_by(Earning.participant_id, Earning.currency)):
        sums.setdefault(who, []).append(f"{_major(amount)} {currency}")
    return {who: " and ".join(parts) for who, parts in sums.items()}


def owed(db: Session) -> list[Owed]:
    by = (col(Participant.source), col(Participant.pay_withheld), col(Earning.currency))
    query = select(*by, *_totals()).join(Participant)  # type: ignore[call-overload]
    rows = db.exec(query.where(Earning.is_due, col(Earning.batch_id).is_(None)).group_by(*by))
    return [Owed._make((*row[:-1], _major(row[-1]))) for row in rows]


def summary(db: Session) -> dict[str, Any]:
    return {
        "owed": [part._asdict() for part in owed(db)],
        "batches": [batch._asdict() for batch in batches(db)],
        "unreconciled": unreconciled(db),
    }


def unreconciled(db: Session) -> dict[str, Any] | None:
    """Why no batch can be made, after a restore that may have lost some."""
    gaps = open_gaps(db)
    return gaps[0].model_dump(include={"backup_made_at", "cause"}) if gaps else None


def make_batch(db: Session, author: str, format_: Format) -> Batch:
    """Puts what is owed into a batch. One for Prolific holds only Prolific's participants."""
    if unreconciled(db):
        raise OutOfTurn(RECONCILE_FIRST)
    payees = select(Participant.id).where(~col(Participant.pay_withheld))
    if format_ == "prolific":
        payees = payees.where(Participant.source == "prolific")
    unpaid = (
        col(Earning.is_due),
        col(Earning.batch_id).is_(None),
        col(Earning.participant_id).in_(payees),
    )
    if (currency := db.exec(select(Earning.currency).where(*unpaid)).first()) is None:
        to_whom = " to anyone from Prolific" if format_ == "prolific" else ""
        raise OutOfTurn(f"Nothing is owed{to_whom}.")
    # Numbered here, as PostgreSQL would leave a gap for each batch that was taken back.
    number = (db.exec(select(func.max(PayBatch.id))).one() or 0) + 1
    db.add(PayBatch(id=number, format=format_, currency=currency, author=author))
    db.flush()
    chosen = update(Earning).where(*unpaid, col(Earning.currency) == currency)
    db.exec(chosen.values(batch_id=number))
    made = batches(db)[0]
    detail = f"{made.amount} {currency} to {made.people:,}"
    audit.note(db, author, "made a pay batch", str(made.id), detail)
    return made


def batches(db: Session) -> Sequence[Batch]:
    """The latest first."""
    query = select(PayBatch, *_totals()).outerjoin(Earning).group_by(col(PayBatch.id))
    put_back = {entry.number: entry for entry in remembered(db, Paid) if not entry.same_as}
    found = []
    for batch, people, amount in db.exec(query.order_by(col(PayBatch.id).desc())).all():
        lost = 0
        if entry := put_back.get(batch.id):
            lost = len({line.payee for line in entry.lines}) - people
            amount = sum(line.amount for line in entry.lines)
        totals = {"people": people + lost, "amount": _major(amount), "lost_people": lost}
        found.append(Batch(**batch.model_dump(), **totals))
    return found


def batch_file(db: Session, batch_id: int) -> str:
    """The file to pay from. It is the same each time it is asked for."""
    if (batch := db.get(PayBatch, batch_id)) is None:
        raise NotFound("There is no such batch.")
    by = (col(Earning.participant_id), col(Recruit.source), col(Recruit.name), col(Recruit.id))
    known_as = func.coalesce(func.nullif(Recruit.name, ""), Recruit.id)
    query = select(*by[:2], known_as, func.sum(Earning.amount)).select_from(Earning)
    query = query.outerjoin(Recruit, col(Recruit.participant_id) == by[0])
    rows = db.exec(query.where(Earning.batch_id == batch_id).group_by(*by).order_by(by[0])).all()
    if batch.format == "prolific":
        return "".join(f"{name},{_major(amount)}\n" for _, _, name, amount in rows)
    return csv_text(
        ("batch", "participant", "source", "recruiting_id", "amount", "currency"),
        (
            (batch_id, who, source or "open", name or "", _major(amount), batch.currency)
            for who, source, name, amount in rows
        ),
    )


def _totals() -> tuple[Any, Any]:
    return func.count(col(Earning.participant_id).distinct()), func.sum(Earning.amount)


def _major(hundredths: int) -> Decimal:
    return Decimal(hundredths).scaleb(-2)
