"""Reads the annotations that stand."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlmodel import Session, col, select

from arena.store.tables import Annotation


def standing(
    db: Session, kind: str, call_ids: Collection[str] | None = None
) -> dict[str, dict[str, Any]]:
    """The latest content of one kind, by call."""
    query = select(Annotation.call_id, Annotation.content).where(Annotation.kind == kind)
    if call_ids is not None:
        query = query.where(col(Annotation.call_id).in_(call_ids))
    return {call: dict(body) for call, body in db.exec(query.order_by(col(Annotation.id)))}


def history(
    db: Session, kinds: Collection[str], call_ids: Collection[str] | None = None
) -> Sequence[Annotation]:
    """All annotations of these kinds, the oldest first."""
    query = select(Annotation).where(col(Annotation.kind).in_(kinds))
    if call_ids is not None:
        query = query.where(col(Annotation.call_id).in_(call_ids))
    return db.exec(query.order_by(col(Annotation.id))).all()
