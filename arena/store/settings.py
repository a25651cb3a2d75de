"""Small named documents about the whole study, such as its phase."""

from typing import Any

from sqlmodel import Session, select

from arena.store.tables import Setting


def setting(db: Session, name: str) -> dict[str, Any]:
    """Empty if there is none. Each is read once in a transaction, and again after a lock."""
    known: dict[str, dict[str, Any]] = db.info.setdefault("settings", {})
    if name not in known:
        content = db.exec(select(Setting.content).where(Setting.name == name)).first()
        known[name] = dict(content or {})
    return known[name]


def store_setting(db: Session, name: str, content: dict[str, Any]) -> None:
    db.merge(Setting(name=name, content=content))
    db.info.setdefault("settings", {})[name] = content
