"""Which battles count, as conditions for queries."""

import time
from typing import Any

import sqlalchemy as sa
from sqlmodel import col, select

from arena.store.tables import Battle, Participant

ABANDONED_AFTER_SECONDS = 2 * 3600

_LEFT_OUT = ("suspended", "excluded", "withdrawn")
_ABANDONED_BEFORE: Any = sa.bindparam(
    "abandoned", callable_=lambda: time.time() - ABANDONED_AFTER_SECONDS
)


def left_out() -> Any:
    """A query for the ids of those whose battles do not count."""
    return select(Participant.id).where(col(Participant.standing).in_(_LEFT_OUT))


def is_counted() -> sa.ColumnElement[bool]:
    is_voted = col(Battle.closed_at).is_not(None) & col(Battle.void_reason).is_(None)
    return is_voted & ~col(Battle.pilot) & col(Battle.participant_id).not_in(left_out())


def is_overdue() -> sa.ColumnElement[bool]:
    is_old: sa.ColumnElement[bool] = col(Battle.created_at) <= _ABANDONED_BEFORE
    return col(Battle.closed_at).is_(None) & is_old
