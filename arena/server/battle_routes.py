"""The participant's steps. Each route answers with the participant's whole state."""

import contextlib
from typing import Any

from fastapi import APIRouter, BackgroundTasks, Request, Response
from pydantic import BaseModel, Field
from sqlmodel import Session
from websockets.exceptions import WebSocketException

from arena.agents.protocol import Briefing
from arena.catalog.briefing import brief
from arena.server.context import Arena, Context, ParticipantId, VisitorId
from arena.store.snapshots import scenario_of
from arena.store.tables import Participant
from arena.study import battles, leases, limits, participant_view, participants
from arena.study.assignment import adaptive_chances, assign
from arena.study.refusals import OutOfTurn
from arena.study.roster import read_roster
from arena.workers.launch import dial
from arena.workers.remote_link import opening

router = APIRouter(prefix="/api")

State = dict[str, Any]


class Answer(BaseModel):
    completed: battles.Belief
    learned: str | None = None


class Ballot(BaseModel):
    choice: battles.Choice
    comment: str = Field("", max_length=2000)


@router.get("/state")
def state(arena: Arena, visitor: VisitorId) -> State:
    with arena.database.read() as db:
        return participant_view.state(db, arena.study, visitor)


@router.post("/participants")
def enrol(arena: Arena, visitor: VisitorId, request: Request, response: Response) -> State:
    if visitor is None:
        with arena.database.write() as db:
            participant, token = participants.enrol(db)
        arena.set_cookie(request, response, "participant", token)
        visitor = participant.id
    return state(arena, visitor)


@router.post("/resume")
@router.post("/leave")
def leave_call(arena: Arena, visitor: VisitorId) -> State:
    """A page that closes or loads anew has left any call that it was in."""
    if visitor:
        with arena.database.write() as db:
            leases.request_leave(db, visitor)
            _void_if_agent_is_gone(db, arena, visitor)
    return state(arena, visitor)


@router.post("/microphone-checked")
def confirm_microphone(arena: Arena, participant: ParticipantId) -> State:
    with arena.database.write() as db:
        db.get_one(Participant, participant).microphone_checked = True
    return state(arena, participant)


@router.post("/battles")
def next_battle(arena: Arena, participant: ParticipantId, later: BackgroundTasks) -> State:
    chances = None
    if arena.study.settings.assignment == "adaptive":
        with arena.database.read() as db:
            ready = read_roster(db).ready(arena.study)
            chances = adaptive_chances(db, ready) if len(ready) > 1 else None
    with arena.database.write() as db:
        if not db.get_one(Participant, participant).microphone_checked:
            raise OutOfTurn("Please check your microphone first.")
        _void_if_agent_is_gone(db, arena, participant)
        battle = battles.latest_battle(db, participant)
        if battle is None or battle.closed_at:
            agents = limits.agents_for_new_battle(db, arena.study)
            battle = assign(db, arena.study, participant, agents, chances)
            briefing = brief(scenario_of(db, battle.scenario), battle.variant)
            later.add_task(_announce, arena, [battle.agent_a, battle.agent_b], briefing)
    return state(arena, participant)


@router.post("/battles/{battle_id}/answers/{side}")
def answer(
    arena: Arena, participant: ParticipantId, battle_id: str, side: battles.Side, body: Answer
) -> State:
    with arena.database.write() as db:
        battle = battles.own_battle(db, participant, battle_id)
        battles.answer(db, battle, side, body.completed, body.learned)
    return state(arena, participant)


@router.post("/battles/{battle_id}/vote")
def vote(arena: Arena, participant: ParticipantId, battle_id: str, body: Ballot) -> State:
    with arena.database.write() as db:
        battle = battles.own_battle(db, participant, battle_id)
        battles.vote(db, battle, body.choice, body.comment.strip())
    return state(arena, participant)


def _void_if_agent_is_gone(db: Session, arena: Context, participant: str) -> None:
    if battle := battles.latest_battle(db, participant):
        battles.void_without(db, battle, read_roster(db).expected(arena.study))


async def _announce(arena: Context, agents: list[str], briefing: Briefing) -> None:
    """Only a hint, so a failure is none."""
    with contextlib.suppress(OSError, WebSocketException):
        for agent in agents:
            async with await dial(arena.launch, arena.database, "agents") as socket:
                await socket.send(opening(agent, briefing, anticipate=True))
