"""Battles and calls as flat rows, and the one place that decides which of them count."""

import time
from collections import Counter
from collections.abc import Collection
from typing import Any

import sqlalchemy as sa
from sqlmodel import Session, col, select

from arena.store.annotations import standing, standing_fields
from arena.store.tables import Attempt, Battle, Call, Snapshot, Vote
from arena.study.participants import excluded_participants
from arena.study.refusals import NotFound
from arena.study.reviews import Reviews
from arena.study.rows import BattleRow, CallRow

ABANDONED_AFTER_SECONDS = 3600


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
    names, excluded = labels(db), excluded_participants(db)
    fields = "id created_at participant_id scenario variant agent_a agent_b chance void_reason"
    query = sa.select(
        *_columns(Battle, fields), *_columns(Vote, "choice comment source created_at")
    )
    query = query.outerjoin(Vote).order_by(col(Battle.created_at))
    if ids is not None:
        query = query.where(col(Battle.id).in_(ids))
    last_calls, idle_since = _last_calls_without_vote(db), time.time() - ABANDONED_AFTER_SECONDS
    rows = []
    for battle, at, who, scenario, variant, a, b, chance, void, *vote in db.connection().execute(
        query
    ):
        stopped_with, active_at = last_calls.get(battle, (None, at))
        if who in excluded:
            status = "excluded"
        elif vote[0]:
            status = "counted"
        else:
            status = "voided" if void else "abandoned" if active_at < idle_since else "open"
        stopped = names.get(stopped_with or "") if status in ("voided", "abandoned") else None
        head = (battle, at, who, names[scenario], scenario, variant, names[a], names[b], chance)
        rows.append(BattleRow._make((*head, status, void, stopped, *vote)))
    return rows


def _last_calls_without_vote(db: Session) -> dict[str, tuple[str | None, float]]:
    """The agent and start of each such battle's last call. After both calls, neither stopped it."""
    query = sa.select(
        *_columns(Attempt, "battle_id side believed_completed"), *_columns(Call, "agent started_at")
    )
    query = query.join(Call).where(col(Attempt.battle_id).not_in(select(Vote.battle_id)))
    return {
        battle: (None if side == "b" and answered else agent, at)
        for battle, side, answered, agent, at in db.connection().execute(
            query.order_by(col(Call.started_at))
        )
    }


def counted_votes(db: Session) -> list[BattleRow]:
    return [battle for battle in battle_rows(db) if battle.status == "counted"]


def call_row(db: Session, call_id: str) -> CallRow:
    if rows := call_rows(db, call_id=call_id):
        return rows[0]
    raise NotFound("There is no such call.")


def call_rows(
    db: Session,
    *,
    call_id: str | None = None,
    offset: int = 0,
    limit: int | None = None,
    battles: Collection[BattleRow] | None = None,
) -> list[CallRow]:
    """The latest first. `battles` spares reading them again."""
    query = sa.select(
        *_columns(
            Call, "id purpose started_at agent scenario variant ending seconds cost examined"
        ),
        *_columns(Attempt, "battle_id side number believed_completed learned_right"),
    ).outerjoin(Attempt)
    if call_id:
        query = query.where(col(Call.id) == call_id)
    query = query.order_by(col(Call.started_at).desc()).offset(offset).limit(limit)
    found = db.connection().execute(query).all()
    ids = [row.id for row in found] if call_id or limit else None
    if battles is None:
        battles = battle_rows(db, None if ids is None else [row.battle_id for row in found])
    by_id, names, reviews = (
        {battle.battle: battle for battle in battles},
        labels(db),
        Reviews(db, ids),
    )
    verdicts, leaks = standing(db, "verdict", ids), standing(db, "identity_leaks", ids)
    timings = standing_fields(db, "timing", ("latency_seconds", "talk_seconds"), ids)
    ungraded: Any = (reviews.ruling("", None), None, [], [], [])
    rows = []
    for row in found:
        call, purpose, at, agent, scenario, variant, ending, seconds, cost, examined = row[:10]
        battle_id, side, number, believed, learned = row[10:]
        if graded := verdicts.get(call):
            automatic, failures = graded["verdict"], graded["failures"]
            ruling, reasons = reviews.ruling(call, automatic), graded["reasons"]
            kinds = [failure["kind"] for failure in failures]
            fields = [wrong["field"] for failure in failures for wrong in failure["differences"]]
        else:
            ruling, automatic, kinds, fields, reasons = ungraded
        battle = by_id.get(battle_id)
        latency, talk = timings.get(call, (None, None))
        # A verdict shown while its battle is open would tell the participant whom they called.
        is_over = battle is not None and battle.status not in ("open", "excluded")
        rows.append(
            CallRow(
                call,
                purpose,
                at,
                names[agent],
                agent,
                names[scenario],
                variant,
                battle_id,
                side,
                number,
                battle.participant if battle else None,
                ending,
                seconds,
                cost,
                believed,
                learned,
                ruling.verdict,
                automatic,
                ruling.decided_by,
                ruling.needs_reviewer,
                ruling.needs_reviewer or (automatic in ("success", "failure") and not examined),
                reviews.flags.get(call, []),
                kinds,
                fields,
                believed == "yes" and ruling.verdict == "failure",
                reasons,
                leaks[call]["names"] if call in leaks else [],
                latency,
                talk,
                is_over and purpose == "live",
            )
        )
    return rows
