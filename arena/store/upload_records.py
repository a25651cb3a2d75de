"""Moves the records of ended calls from this machine to the bucket, where all replicas see them."""

import contextlib
import itertools

from filelock import FileLock
from sqlmodel import col, select

from arena.record.reader import UnreadableRecord
from arena.store.database import Database
from arena.store.locks import Concern
from arena.store.tables import Call

_LISTED = 500


def waiting(database: Database) -> list[str]:
    """The ended calls whose records are here. The latest is first, as its caller may wait."""
    if not database.records.is_shared:
        return []
    here = iter(database.records.held_here())
    found: list[tuple[float, str]] = []
    ended = select(Call.started_at, Call.id).where(col(Call.ending).is_not(None))
    while some := list(itertools.islice(here, _LISTED)):
        with database.read() as db:
            found += db.exec(ended.where(col(Call.id).in_(some))).all()
    return [call_id for _, call_id in sorted(found, reverse=True)]


def upload_record(database: Database, call_id: str) -> None:
    """Moves one record. This may be cut off at any point, and repeated."""
    records = database.records
    with FileLock(database.folder / "hand-over.lock"):
        if not (records.is_shared and records.folder(call_id).exists()):
            return
        with database.read() as db:
            call = db.get_one(Call, call_id)
        seconds = call.seconds
        if not call.erased:
            records.upload(call_id)
            with contextlib.suppress(UnreadableRecord):
                seconds = seconds or records.read(call_id).seconds()
        with database.write_call(call_id, Concern.RECORDS) as db:
            call = db.get_one(Call, call_id)
            if seconds and not (call.measured or call.erased):
                # Another replica may have ended and processed it without the record.
                call.seconds, call.processed, call.examined = seconds, False, False
            call.stored = True
        # It may have been erased, or have expired, when only this replica could reach it.
        if call.erased:
            records.delete(call_id)
        elif call.kept != "all":
            records.delete_audio(call_id)
        records.release(call_id)


def upload_all(database: Database) -> int:
    for call_id in (calls := waiting(database)):
        upload_record(database, call_id)
    return len(calls)
