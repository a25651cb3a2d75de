"""Which battles count and which are abandoned, as SQL, and the counts that follow from it."""

import time
from collections import Counter
from typing import Any

import sqlalchemy as sa
from sqlmodel import Session, col, func, select

from arena.store.database import plain_rows
from arena.store.tables import Attempt, Battle, Call, Participant

Pair = tuple[str, str]

ABANDONED_AFTER_SECONDS = 2 * 3600
LEFT_IDLE = "it was left idle"

_LEFT_OUT = ("suspended", "excluded", "withdrawn")


def left_out() -> Any:
    """A query for the ids of those whose battles do not count."""
    return select(Participant.id).where(col(Participant.standing).in_(_LEFT_OUT))


def active_at() -> sa.ColumnElement[float]:
    """When a battle's last call started, or when it was assigned if it has had none."""
    last_start = (
        select(func.max(Call.started_at))
        .join(Attempt)
        .where(Attempt.battle_id == Battle.id)
        .correlate(Battle)
    )
    return func.coalesce(last_start.scalar_subquery(), Battle.created_at)


def fate() -> sa.ColumnElement[str]:
    """What became of a battle, whoever held it: abandoned, voided, counted or open."""
    return sa.case(
        (col(Battle.void_reason) == LEFT_IDLE, "abandoned"),
        (col(Battle.void_reason).is_not(None), "voided"),
        (col(Battle.closed_at).is_not(None), "counted"),
        (active_at() < time.time() - ABANDONED_AFTER_SECONDS, "abandoned"),
        else_="open",
    )


def status() -> sa.ColumnElement[str]:
    """A battle's status in the results: open, pilot, excluded, or else its fate."""
    return sa.case(
        # Whoever holds it, so that no result gives away a battle that can still go on.
        (fate() == "open", "open"),
        (col(Battle.pilot), "pilot"),
        (col(Battle.participant_id).in_(left_out()), "excluded"),
        else_=fate(),
    )


def holds_a_place() -> sa.ColumnElement[bool]:
    """Whether a battle is part of the balance, which the pilot keeps for itself too."""
    return fate().in_(("counted", "open")) & col(Battle.participant_id).not_in(left_out())


def count(db: Session, *conditions: Any) -> int:
    return db.exec(select(func.count()).select_from(Battle).where(*conditions)).one()


def counted(db: Session, clips: bool = False) -> int:
    """The live battles that count, or the clip battles, which are rated apart."""
    return count(db, Battle.is_clip == clips, status() == "counted")


def by_scenario(db: Session, *conditions: Any) -> Counter[str]:
    """The battles that hold a place, by the scenario's hash."""
    query = select(Battle.scenario, func.count()).where(*conditions, holds_a_place())
    return Counter(dict(plain_rows(db, query.group_by(col(Battle.scenario)))))


def by_pair(db: Session, *conditions: Any) -> Counter[Pair]:
    """The battles that hold a place, by the agents' hashes in the order of their calls."""
    pair = col(Battle.agent_a), col(Battle.agent_b)
    query = select(*pair, func.count()).where(*conditions, holds_a_place()).group_by(*pair)
    return Counter({(a, b): battles for a, b, battles in plain_rows(db, query)})
