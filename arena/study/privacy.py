"""Erases a participant's data, and lets audio expire."""

import shutil
import time

from sqlmodel import col, delete, select, update

from arena.catalog.participation import ConsentSettings
from arena.record import layout
from arena.store.database import Database
from arena.store.tables import Annotation, Attempt, Battle, Call, ScreeningTry, Vote
from arena.study import audit, battles, leases, outcomes, participants

_DAY = 86_400


def audio_until(settings: ConsentSettings) -> float | None:
    """Stored with each call, since nobody agreed to a longer time that is set later."""
    return None if settings.audio_days == "forever" else time.time() + settings.audio_days * _DAY


def erase(database: Database, author: str, participant_id: str) -> None:
    """What stays is that battles and calls took place, their cost, the consent and the pay."""
    with database.write() as db:
        participant = participants.find(db, participant_id)
        participant.standing, participant.answers = "withdrawn", {}
        leases.request_leave(db, participant_id)
        if battle := battles.latest_battle(db, participant_id):
            battles.void(battle, "the participant withdrew")
        theirs = select(Battle.id).where(Battle.participant_id == participant_id)
        held = col(Attempt.battle_id).in_(theirs)
        calls = db.exec(select(Attempt.call_id).where(held)).all()
        said = (col(Annotation.call_id).in_(calls), col(Annotation.kind) != "usage")
        for statement in (
            delete(Vote).where(col(Vote.battle_id).in_(theirs)),
            delete(Annotation).where(*said),
            delete(ScreeningTry).where(col(ScreeningTry.participant_id) == participant_id),
            update(Attempt)
            .where(held)
            .values(believed_completed=None, learned=None, learned_right=None),
            update(Call).where(col(Call.id).in_(calls)).values(erased=True, detail=""),
        ):
            db.exec(statement)
        outcomes.refresh(db, calls)
        audit.note(db, author, "erased", participant_id)
    remove_erased_records(database)
    database.forget_deleted()


def remove_erased_records(database: Database) -> None:
    """A call that was still running is left for the next time, as it would write again."""
    due = (Call.erased, Call.kept != "nothing", col(Call.ending).is_not(None))
    with database.read() as db:
        calls = db.exec(select(Call.id).where(*due)).all()
    for call_id in calls:
        if (folder := database.record_folder(call_id)).exists():
            shutil.rmtree(folder)
        _mark(database, call_id, "nothing")
    if calls:
        database.forget_deleted()


def expire_audio(database: Database, settings: ConsentSettings) -> int:
    """By the time that was promised, or by today's setting if that is shorter.

    The answers to clips hold no participant's voice, and stay.
    """
    now = time.time()
    is_old = col(Call.audio_until) < now
    if settings.audio_days != "forever":
        is_old |= col(Call.started_at) < now - settings.audio_days * _DAY
    with database.read() as db:
        calls = db.exec(select(Call.id).where(Call.kept == "all", Call.purpose != "clip", is_old)).all()
    for call_id in calls:
        for path in database.record_folder(call_id).glob("*"):
            if path.name != layout.EVENTS_FILE:
                path.unlink(missing_ok=True)
        _mark(database, call_id, "events")
    if calls:
        with database.write() as db:
            audit.note(db, audit.ARENA, "deleted expired audio", detail=f"{len(calls):,} calls")
    return len(calls)


def _mark(database: Database, call_id: str, kept: str) -> None:
    with database.write() as db:
        if (call := db.get_one(Call, call_id)).kept != "nothing":
            call.kept = kept
