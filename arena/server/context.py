"""What every route needs: the study, its database, and who is asking."""

import hashlib
import hmac
import os
import secrets
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, HTTPException, Request, Response

from arena.catalog.environment import read_environment
from arena.catalog.study import Study
from arena.store.database import Database
from arena.study import participants
from arena.study.live_study import LiveStudy
from arena.workers.launch import Launch

_COOKIE_SECONDS = 30 * 24 * 3600


@dataclass(frozen=True)
class Context:
    launch: Launch
    database: Database
    operator_token: str
    live: LiveStudy

    @property
    def study(self) -> Study:
        return self.live.current

    def cookie_name(self, role: str) -> str:
        # Cookies ignore the port, so two studies on one machine need different names.
        return f"arena_{role}_{hashlib.sha256(bytes(self.study.folder)).hexdigest()[:8]}"

    def set_cookie(self, request: Request, response: Response, role: str, value: str) -> None:
        secure = request.url.scheme == "https"
        name = self.cookie_name(role)
        response.set_cookie(name, value, _COOKIE_SECONDS, secure=secure, httponly=True)

    @property
    def operator_cookie(self) -> str:
        return hmac.new(self.operator_token.encode(), b"operator cookie", "sha256").hexdigest()

    def is_operator(self, request: Request) -> bool:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return same_secret(token.strip(), self.operator_token)
        cookie = request.cookies.get(self.cookie_name("operator"), "")
        return same_secret(cookie, self.operator_cookie)

    def participant_id(self, request: Request) -> str | None:
        with self.database.read() as db:
            token = request.cookies.get(self.cookie_name("participant"), "")
            participant = participants.recognise(db, token)
            return participant.id if participant else None


def same_secret(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())


def operator_token(study: Study, database: Database) -> tuple[str, bool]:
    """The token, and whether the arena made it up."""
    if token := read_environment(study.folder).get("ARENA_OPERATOR_TOKEN"):
        return token, False
    path = database.folder / "operator-token"
    if not path.exists() or not path.read_text().strip():
        with open(path, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(secrets.token_urlsafe(24))
    return path.read_text().strip(), True


def _context(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


Arena = Annotated[Context, Depends(_context)]


def _visitor(arena: Arena, request: Request) -> str | None:
    return arena.participant_id(request)


VisitorId = Annotated[str | None, Depends(_visitor)]


def _participant(visitor: VisitorId) -> str:
    if visitor is None:
        raise HTTPException(401, "We do not know you yet. Please reload the page.")
    return visitor


ParticipantId = Annotated[str, Depends(_participant)]
