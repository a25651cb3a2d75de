"""Small named documents about the whole study, such as its phase."""

from typing import Any

from sqlmodel import Session, select

from arena.store.database import WHO, quick_rows
from arena.store.tables import Setting

_CONTENT = select(Setting.content).where(Setting.name == WHO)


def setting(db: Session, name: str) -> dict[str, Any]:
    """Empty if there is none. Each is read once in a transaction."""
    known: dict[str, dict[str, Any]] = db.info.setdefault("settings", {})
    if name not in known:
        known[name] = quick_rows(db, _CONTENT, name).scalar() or {}
    return known[name]


def store_setting(db: Session, name: str, content: dict[str, Any]) -> None:
    db.merge(Setting(name=name, content=content))
    db.info.setdefault("settings", {})[name] = content
