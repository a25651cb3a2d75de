"""Calls whose process died."""

from arena.call.endings import Ending
from arena.record.reader import UnreadableRecord, read_record
from arena.store.database import Database
from arena.study import battles, leases


def end_orphaned_calls(database: Database) -> None:
    """One that got as far as recording its end keeps that."""
    with database.read() as db:
        orphans = leases.expired(db)
    for call_id in orphans:
        ending, detail, seconds = Ending.SERVER_FAULT, "The media process stopped.", 0.0
        try:
            record = read_record(database.record_folder(call_id))
        except UnreadableRecord:
            pass
        else:
            seconds = len(record.audio()) / record.sample_rate
            for event in record.of_type("ended"):
                ending, detail = Ending(event["ending"]), event["detail"]
        with database.write() as db:
            if call_id in leases.expired(db):
                battles.end_call(db, call_id, ending, detail, seconds)
