"""Reads annotations. Of a call's annotations of one kind, the latest is the valid one."""

from collections.abc import Collection, Sequence
from typing import Any

import sqlalchemy as sa
from sqlmodel import Session, col, select

from arena.store.tables import Annotation

CallIds = Collection[str] | None


def latest(db: Session, kind: str, call_ids: CallIds = None) -> dict[str, dict[str, Any]]:
    query = sa.select(col(Annotation.call_id), col(Annotation.content))
    return {row[0]: row[1] for row in db.connection().execute(_of(query, [kind], call_ids))}


def history(db: Session, kinds: Collection[str], call_ids: CallIds = None) -> Sequence[Annotation]:
    """The oldest first."""
    found: Sequence[Annotation] = db.exec(_of(select(Annotation), kinds, call_ids)).all()
    return found


def _of(query: Any, kinds: Collection[str], call_ids: CallIds) -> Any:
    if call_ids is not None:
        query = query.where(col(Annotation.call_id).in_(call_ids))
    return query.where(col(Annotation.kind).in_(kinds)).order_by(col(Annotation.id))
