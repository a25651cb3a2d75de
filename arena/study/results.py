"""Battles and calls as flat rows, and the one place that decides which of them count."""

import functools
import time
from collections import Counter
from collections.abc import Collection
from operator import attrgetter
from typing import Any

import sqlalchemy as sa
from sqlmodel import Session, col, select

from arena.store.annotations import standing
from arena.store.database import plain_rows
from arena.store.tables import Attempt, Battle, Call, Snapshot, Vote
from arena.study.counting import ABANDONED_AFTER_SECONDS, LEFT_IDLE, left_out
from arena.study.outcomes import is_pending
from arena.study.refusals import NotFound
from arena.study.rows import WITH_COUNTED_CALLS, BattleRow, CallResult, CallRow

# For more calls than this, reading all annotations beats naming each call.
_MAX_LISTED = 1000


def labels(db: Session) -> dict[str, str]:
    """Names by hash. Two versions of an agent are two agents, so they get different names."""
    rows = db.exec(select(Snapshot.hash, Snapshot.kind, Snapshot.name)).all()
    versions = Counter(name for _, kind, name in rows if kind == "agent")
    return {
        hash_: f"{name}@{hash_[:8]}" if kind == "agent" and versions[name] > 1 else name
        for hash_, kind, name in rows
    }


def _columns(table: Any, names: str) -> list[Any]:
    """Plain columns, since a study's calls are too many to load as objects."""
    return [getattr(table, name) for name in names.split()]


def battle_rows(db: Session, ids: Collection[str] | None = None) -> list[BattleRow]:
    """The oldest first."""
    names, excluded = labels(db), set(db.exec(left_out()))
    fields = (
        "id created_at participant_id scenario variant agent_a agent_b chance void_reason pilot"
    )
    query = sa.select(
        *_columns(Battle, fields), *_columns(Vote, "choice comment source created_at")
    )
    query = query.outerjoin(Vote)
    if ids is not None:
        query = query.where(col(Battle.id).in_(ids))
    last_calls, idle_since = (
        _last_calls_without_vote(db, ids),
        time.time() - ABANDONED_AFTER_SECONDS,
    )
    rows = []
    for battle, at, who, scenario, variant, a, b, chance, void, pilot, *vote in plain_rows(
        db, query
    ):
        stopped_with, active_at = last_calls.get(battle, (None, at))
        if pilot:
            status = "pilot"
        elif who in excluded:
            status = "excluded"
        elif vote[0]:
            status = "counted"
        else:
            is_left = void == LEFT_IDLE or (not void and active_at < idle_since)
            status = "abandoned" if is_left else "voided" if void else "open"
        stopped = names.get(stopped_with or "") if status in ("voided", "abandoned") else None
        head = (battle, at, who, names[scenario], scenario, variant, names[a], names[b], chance)
        rows.append(BattleRow._make((*head, status, void, stopped, *vote)))
    return sorted(rows, key=attrgetter("assigned_at"))


def _last_calls_without_vote(
    db: Session, ids: Collection[str] | None
) -> dict[str, tuple[str | None, float]]:
    """The agent and start of each such battle's last call. After both calls, neither stopped it."""
    query = sa.select(
        *_columns(Attempt, "battle_id side believed_completed"), *_columns(Call, "agent started_at")
    )
    unvoted = col(Battle.closed_at).is_(None) | col(Battle.void_reason).is_not(None)
    chosen = select(Battle.id).where(unvoted) if ids is None else ids
    query = query.join(Call).where(col(Attempt.battle_id).in_(chosen))
    return {
        battle: (None if side == "b" and answered else agent, at)
        for battle, side, answered, agent, at in db.connection().execute(
            query.order_by(col(Call.started_at))
        )
    }


def counted_votes(db: Session) -> list[BattleRow]:
    return [battle for battle in battle_rows(db) if battle.status == "counted"]


def call_row(db: Session, call_id: str) -> CallRow:
    if rows := call_rows(db, Call.id == call_id):
        return rows[0]
    raise NotFound("There is no such call.")


def call_results(db: Session) -> list[CallResult]:
    """All calls of battles. Every column here is read for each report, so they are few."""
    query = sa.select(
        *_columns(Attempt, "battle_id side believed_completed"),
        *_columns(Call, "cost verdict decided_by"),
        is_pending(),
        *_columns(Call, "failure_kind leaked spoiled measured"),
    )
    return list(map(functools.partial(tuple.__new__, CallResult), plain_rows(db, query.join(Call))))


def call_rows(
    db: Session, *conditions: Any, offset: int = 0, limit: int | None = None
) -> list[CallRow]:
    """The latest first. Conditions may name the call, its attempt and its battle."""
    query = sa.select(
        Call.__table__,  # type: ignore[attr-defined]
        *_columns(Attempt, "battle_id side number believed_completed learned_right"),
        is_pending().label("pending"),
    )
    query = query.outerjoin(Attempt).outerjoin(Battle).where(*conditions)
    query = query.order_by(col(Call.started_at).desc()).offset(offset).limit(limit)
    found = db.connection().execute(query).all()
    ids = [row.id for row in found] if len(found) <= _MAX_LISTED else None
    battles = battle_rows(db, None if ids is None else [row.battle_id for row in found])
    by_id, names = {battle.battle: battle for battle in battles}, labels(db)
    verdicts, leaks, flags, links = (
        standing(db, kind, ids) for kind in ("verdict", "identity_leaks", "flags", "link")
    )
    rows = []
    for call in found:
        graded, battle = verdicts.get(call.id, {}), by_id.get(call.battle_id)
        failures = graded.get("failures", ())
        rows.append(
            CallRow(
                id=call.id,
                purpose=call.purpose,
                started_at=call.started_at,
                agent=names[call.agent],
                agent_hash=call.agent,
                scenario=names[call.scenario],
                variant=call.variant,
                battle=call.battle_id,
                side=call.side,
                attempt=call.number,
                participant=battle.participant if battle else None,
                ending=call.ending,
                seconds=call.seconds,
                cost=call.cost,
                believed_completed=call.believed_completed,
                learned_right=call.learned_right,
                verdict=call.verdict,
                automatic_verdict=call.automatic_verdict,
                decided_by=call.decided_by,
                needs_reviewer=call.needs_reviewer,
                pending=bool(call.pending),
                flags=[flag["kind"] for flag in flags.get(call.id, {}).get("flags", ())],
                failure_kinds=[failure["kind"] for failure in failures],
                failed_fields=[wrong["field"] for f in failures for wrong in f["differences"]],
                false_completion=call.believed_completed == "yes" and call.verdict == "failure",
                reasons=graded.get("reasons", []),
                identity_leaks=leaks.get(call.id, {}).get("names", []),
                spoiled_by=[one["reason"] for one in links.get(call.id, {}).get("spoiled_by", ())],
                counted=battle is not None and battle.status in WITH_COUNTED_CALLS,
            )
        )
    return rows
