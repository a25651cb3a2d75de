"""Makes batches and hands out their files, in step with the ledger."""

from arena.base.problems import Outage
from arena.people import pay
from arena.people.ledger import ledger, lost_batches
from arena.people.ledger.entries import KeptAt, Paid, known_names, remember
from arena.store.database import Database
from arena.store.locks import Concern
from arena.study import audit


def new_batch(database: Database, author: str, format_: pay.Format) -> pay.Batch:
    """First takes in what another copy of the study has paid."""
    ledger.save(database, even_if_empty=True)  # No batch is made while the ledger fails.
    with database.read() as db:
        news = ledger.read(database, db).news
    with database.write() as db:
        known = known_names(db)
        news = [entry for entry in news if entry.name not in known]
        lost_batches.put_back(db, author, [entry for entry in news if isinstance(entry, Paid)])
        for entry in news:
            if isinstance(entry, KeptAt):
                remember(db, entry)
    with database.write(Concern.PAY) as db:
        batch = pay.make_batch(db, author, format_)
    _save(database, batch.id)
    return batch


def hand_out(database: Database, author: str, batch_id: int) -> str:
    """Nobody can pay from a batch that the ledger lacks, wherever a crash came."""
    with database.read() as db:
        text = pay.batch_file(db, batch_id)
    _save(database, batch_id)
    with database.write(Concern.STAFF) as db:
        audit.note(db, author, "downloaded a pay batch", str(batch_id))
    return text


def _save(database: Database, batch_id: int) -> None:
    try:
        ledger.save(database)
    except Outage as error:
        advice = f"Batch {batch_id} is made. Ask for its file again once the ledger works."
        raise Outage(f"{error} {advice}") from error
