"""The operator's pages, behind the operator's token."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel

from arena.record.reader import UnreadableRecord, read_record
from arena.record.timeline import Moment, timeline
from arena.server.audio import record_of, wav_response
from arena.server.context import Arena, Context, same_secret
from arena.server.pages import render
from arena.store.annotations import history
from arena.store.tables import Call
from arena.study import limits
from arena.study.results import call_row, call_rows
from arena.study.roster import read_roster
from arena.study.rows import CallRow

_PAGE_SIZE = 50


class NotSignedIn(Exception):
    pass


class SignIn(BaseModel):
    token: str


def require_operator(arena: Arena, request: Request) -> None:
    if not arena.is_operator(request):
        raise NotSignedIn


sign_in_router = APIRouter()
router = APIRouter(prefix="/operator", dependencies=[Depends(require_operator)])


@sign_in_router.post("/api/operator/sign-in")
def sign_in(arena: Arena, body: SignIn, request: Request, response: Response) -> dict[str, str]:
    if not same_secret(body.token.strip(), arena.operator_token):
        raise HTTPException(401, "That is not the operator's token.")
    arena.set_cookie(request, response, "operator", arena.operator_cookie)
    return {}


@router.get("")
def calls_page(
    arena: Arena, request: Request, page: Annotated[int, Query(ge=1, le=10**6)] = 1
) -> HTMLResponse:
    with arena.database.read() as db:
        calls = call_rows(db, offset=(page - 1) * _PAGE_SIZE, limit=_PAGE_SIZE + 1)
        roster, spent = read_roster(db), limits.spent(db)
    agents = [
        {"name": agent.name, **roster.of(agent.hash).model_dump()}
        for agent in arena.study.enabled_agents
    ]
    return render(
        request,
        "operator_calls.html",
        agents=agents,
        calls=calls[:_PAGE_SIZE],
        spent=spent,
        spending_cap=arena.study.settings.spending_cap,
        problems=arena.live.problems,
        page=page,
        has_more=len(calls) > _PAGE_SIZE,
    )


@router.get("/calls/{call_id}")
def call_page(arena: Arena, request: Request, call_id: str) -> HTMLResponse:
    call = _call(arena, call_id)
    try:
        moments = timeline(read_record(arena.database.record_folder(call.id)))
        has_audio = call.seconds != 0
    except UnreadableRecord as error:
        moments, has_audio = [Moment("note", 0, f"No replay: {error}.")], False
    with arena.database.read() as db:
        reviews = history(db, ["review", "proposal"], [call.id])
    values = {"call": call, "timeline": moments, "has_audio": has_audio, "reviews": reviews}
    return render(request, "operator_call.html", 200, **values)


@sign_in_router.get("/api/calls/{call_id}", dependencies=[Depends(require_operator)])
def call_details(arena: Arena, call_id: str) -> dict[str, Any]:
    call = _call(arena, call_id)
    with arena.database.read() as db:
        processed = db.get_one(Call, call_id).processed
        kinds = ["verdict", "usage", "timing", "measurements", "link", "identity_leaks"]
        annotations = {made.kind: made.content for made in history(db, kinds, [call_id])}
    try:
        moments = timeline(read_record(arena.database.record_folder(call.id)))
    except UnreadableRecord:
        moments = []
    return {
        "processed": processed,
        "call": call._asdict(),
        "timeline": moments,
        "annotations": annotations,
    }


@router.get("/calls/{call_id}/audio")
def call_audio(arena: Arena, request: Request, call_id: str) -> Response:
    return wav_response(request, record_of(arena, _call(arena, call_id).id))


def _call(arena: Context, call_id: str) -> CallRow:
    with arena.database.read() as db:
        return call_row(db, call_id)
