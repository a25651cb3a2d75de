"""Who is asking. The browser holds a token, and the database only its hash."""

import hashlib
import secrets
import time

from sqlmodel import Session, col, func, select

from arena.store.tables import Exclusion, Participant
from arena.study.refusals import Busy

MAX_NEW_PER_MINUTE = 600


def enrol(db: Session) -> tuple[Participant, str]:
    recent = select(func.count()).where(Participant.created_at > time.time() - 60)
    if db.exec(recent).one() >= MAX_NEW_PER_MINUTE:
        raise Busy("Too many people are joining at once. Please try again in a minute.")
    token = secrets.token_urlsafe(32)
    participant = Participant(token_hash=_hashed(token))
    db.add(participant)
    return participant, token


def recognise(db: Session, token: str) -> Participant | None:
    return db.exec(select(Participant).where(Participant.token_hash == _hashed(token))).first()


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def excluded_participants(db: Session) -> set[str]:
    """The latest decision on each stands."""
    decisions = select(Exclusion.participant_id, Exclusion.excluded).order_by(col(Exclusion.id))
    return {participant for participant, is_out in dict(db.exec(decisions).all()).items() if is_out}
