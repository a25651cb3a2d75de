"""A participant's way in and out. Each route answers with the participant's whole state."""

from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field
from sqlmodel import Session

from arena.server.access import ParticipantId, VisitorId
from arena.server.context import Arena, Context
from arena.store.tables import Participant
from arena.study import (
    admission,
    battles,
    consent,
    journey,
    leases,
    participant_view,
    privacy,
    screening,
)
from arena.study.admission import Entry
from arena.study.roster import read_roster

router = APIRouter(prefix="/api", include_in_schema=False)

State = dict[str, Any]

_COOKIE_SECONDS = 365 * 24 * 3600


class Agreement(BaseModel):
    version: str = Field(max_length=64)
    may_publish: bool = False


def state_of(arena: Context, visitor: str | None, entry: Entry | None = None) -> State:
    with arena.database.read() as db:
        return participant_view.state(db, arena.study, visitor, entry)


@router.get("/state")
def state(arena: Arena, visitor: VisitorId) -> State:
    return state_of(arena, visitor)


@router.post("/participants")
def enrol(
    arena: Arena,
    visitor: VisitorId,
    request: Request,
    response: Response,
    entry: Entry | None = None,
) -> State:
    """Not on loading the page, or a mail scanner that follows the link would use it up."""
    entry = entry or Entry()
    with arena.database.write() as db:
        if not (visitor and admission.is_for(db, entry, visitor)):
            visitor, token = admission.enter(db, arena.study, entry, visitor)
            arena.set_cookie(request, response, "participant", token, _COOKIE_SECONDS)
            _leave_call(db, arena, visitor)
            screening.advance(db, arena.study, db.get_one(Participant, visitor))
    return state_of(arena, visitor)


@router.post("/resume")
@router.post("/leave")
def leave_call(arena: Arena, visitor: VisitorId, entry: Entry | None = None) -> State:
    """A page that closes or loads anew has left any call that it was in."""
    if visitor:
        with arena.database.write() as db:
            if admission.is_for(db, entry := entry or Entry(), visitor):
                admission.use_link(db, entry)
                _leave_call(db, arena, visitor)
            else:
                visitor = None
    return state_of(arena, visitor, entry)


@router.post("/consent")
def agree(arena: Arena, participant: ParticipantId, body: Agreement) -> State:
    with arena.database.write() as db:
        journey.require(db, arena.study, participant, "consent")
        consent.give(db, arena.study, participant, body.version, body.may_publish)
    return state_of(arena, participant)


@router.post("/decline")
def decline(arena: Arena, participant: ParticipantId) -> State:
    with arena.database.write() as db:
        journey.require(db, arena.study, participant, "consent").declined = True
    return state_of(arena, participant)


@router.post("/withdraw")
def withdraw(arena: Arena, participant: ParticipantId) -> State:
    privacy.erase(arena.database, "the participant", participant, arena.study)
    return state_of(arena, participant)


def void_if_stale(db: Session, arena: Context, participant: str) -> None:
    if battle := battles.latest_battle(db, participant):
        battles.void_if_stale(db, battle, read_roster(db).expected(arena.study))


def _leave_call(db: Session, arena: Context, participant: str) -> None:
    leases.request_leave(db, participant)
    void_if_stale(db, arena, participant)
