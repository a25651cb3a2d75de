"""Reads records without audio that is past its time.

Expired audio is deleted by a job, so it stays on the disk for as long as that job does not run.
"""

import time
from dataclasses import replace

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, select

from arena.catalog.settings.participation import ConsentSettings
from arena.record import layout
from arena.record.reader import Record
from arena.store.database import Database
from arena.store.tables import Call

DAY = 86_400


def has_audio(db: Session, call_id: str, settings: ConsentSettings) -> bool:
    kept = select(Call.id).where(Call.id == call_id, Call.kept == "all", ~col(Call.erased))
    # Not negated, since the condition is null for a call whose audio may stay for ever.
    expired = kept.where(has_expired(settings))
    return db.exec(kept).first() is not None and db.exec(expired).first() is None


def read_record(database: Database, call_id: str, settings: ConsentSettings) -> Record:
    record = database.records.read(call_id)
    with database.read() as db:
        if has_audio(db, call_id, settings):
            return record
    return replace(
        record, files=lambda name: record.files(name) if name == layout.EVENTS_FILE else None
    )


def audio_until(settings: ConsentSettings) -> float | None:
    """When a new call's audio expires. Each call stores it, as nobody agreed to a later change."""
    return None if settings.audio_days == "forever" else time.time() + settings.audio_days * DAY


def has_expired(settings: ConsentSettings) -> ColumnElement[bool]:
    """Whether a call is past its promised time, or past today's setting if that is shorter.

    The answers to clips hold no participant's voice, and stay.
    """
    now = time.time()
    is_old = col(Call.audio_until) < now
    if settings.audio_days != "forever":
        is_old |= col(Call.started_at) < now - settings.audio_days * DAY
    return is_old & (col(Call.purpose) != "clip")
