"""Erases a participant's data, and lets audio expire."""

import time
from collections.abc import Callable, Sequence

from sqlmodel import col, delete, select, update

from arena.call.endings import Ending
from arena.catalog.participation import ConsentSettings
from arena.problems import Outage
from arena.store.database import Database
from arena.store.tables import Annotation, Attempt, Battle, Call, ScreeningTry, Vote
from arena.study import audit, battles, leases, orphans, outcomes, participants

_DAY = 86_400
_BATCH = 200


def audio_until(settings: ConsentSettings) -> float | None:
    """Stored with each call, since nobody agreed to a longer time that is set later."""
    return None if settings.audio_days == "forever" else time.time() + settings.audio_days * _DAY


def erase(database: Database, author: str, participant_id: str) -> bool:
    """What stays is that battles and calls took place, their cost, the consent and the pay.

    False if some bytes are still on the disk, for `remove_erased_records` to take later.
    """
    with database.write() as db:
        participant = participants.find(db, participant_id)
        participant.standing, participant.answers = "withdrawn", {}
        participant.screened, participant.failed_check = True, None
        leases.request_leave(db, participant_id)
        if battle := battles.latest_battle(db, participant_id):
            battles.void(db, battle, "the participant withdrew")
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
    try:
        return remove_erased_records(database)
    except Outage:
        return False


def remove_erased_records(database: Database) -> bool:
    """Whether nothing is left. A call that still runs would write again, so it has to wait."""
    with database.read() as db:
        calls = db.exec(select(Call).where(Call.erased, Call.kept != "nothing")).all()
    orphans.end_orphaned_calls(database, [call.id for call in calls])
    records = database.records
    # The replica that has such a record deletes it, as soon as it runs.
    is_elsewhere = records.is_shared and any(
        (call.seconds or call.ending == Ending.SERVER_FAULT)
        and not (call.stored or records.folder(call.id).exists())
        for call in calls
    )
    _delete(database, [(c.id, c.stored) for c in calls if c.ending], records.delete, "nothing")
    return database.forget_deleted() and not is_elsewhere and all(c.ending for c in calls)


def expire_audio(database: Database, settings: ConsentSettings) -> int:
    """By the time that was promised, or by today's setting if that is shorter.

    The answers to clips hold no participant's voice, and stay.
    """
    now = time.time()
    is_old = col(Call.audio_until) < now
    if settings.audio_days != "forever":
        is_old |= col(Call.started_at) < now - settings.audio_days * _DAY
    with database.read() as db:
        calls = db.exec(
            select(Call.id, Call.stored).where(Call.kept == "all", Call.purpose != "clip", is_old)
        ).all()
    _delete(database, calls, database.records.delete_audio, "events")
    if calls:
        with database.write() as db:
            audit.note(db, audit.ARENA, "deleted expired audio", detail=f"{len(calls):,} calls")
    return len(calls)


def _delete(
    database: Database, calls: Sequence[tuple[str, bool]], remove: Callable[[str], None], kept: str
) -> None:
    """In batches, since a transaction for each call would keep all other writers waiting."""
    for start in range(0, len(calls), _BATCH):
        batch = calls[start : start + _BATCH]
        for call_id, _ in batch:
            remove(call_id)
        with database.write() as db:
            # A record that has reached the bucket meanwhile is left for the next round.
            now = select(Call.id, Call.stored, Call.kept).where(col(Call.id).in_(dict(batch)))
            left = {(call_id, stored) for call_id, stored, was in db.exec(now) if was != "nothing"}
            done = [call_id for call_id, stored in batch if (call_id, stored) in left]
            db.exec(update(Call).where(col(Call.id).in_(done)).values(kept=kept))
