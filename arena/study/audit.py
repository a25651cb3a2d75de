"""Who did what to the study. An entry names participants by their pseudonyms alone."""

from collections.abc import Sequence

from sqlmodel import Session, col, select

from arena.store.tables import AuditEntry

ARENA = "arena"


def note(db: Session, author: str, action: str, subject: str = "", detail: str = "") -> None:
    db.add(AuditEntry(author=author, action=action, subject=subject, detail=detail))


def entries(
    db: Session, subject: str | None = None, offset: int = 0, limit: int | None = None
) -> Sequence[AuditEntry]:
    """The latest first."""
    query = select(AuditEntry).order_by(col(AuditEntry.id).desc()).offset(offset).limit(limit)
    return db.exec(query.where(AuditEntry.subject == subject) if subject else query).all()
