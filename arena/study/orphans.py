"""Calls whose process died."""

import time
from collections.abc import Collection

from arena.call.endings import Ending
from arena.record.reader import UnreadableRecord, read_record
from arena.store.database import Database
from arena.study import battles, leases

_STALL_SECONDS = 2


def end_orphaned_calls(database: Database, only: Collection[str] | None = None) -> None:
    """One that got as far as recording its end keeps that, if its record is on this machine."""
    with database.read() as db:
        orphans = [lease for lease in leases.expired(db) if only is None or lease in only]
    for call_id in orphans:
        ending, detail, seconds = Ending.SERVER_FAULT, "The media process stopped.", 0.0
        try:
            record = read_record(database.records.folder(call_id))
        except UnreadableRecord:
            pass
        else:
            seconds = record.seconds()
            for event in record.of_type("ended"):
                ending, detail = Ending(event["ending"]), event["detail"]
        asked_at = time.monotonic()
        with database.write() as db:
            # After a stall, the renewals of live calls are still waiting behind this write.
            if time.monotonic() - asked_at < _STALL_SECONDS and call_id in leases.expired(db):
                battles.end_call(db, call_id, ending, detail, seconds)
