"""Participants and invitations. Only operators see these, as they hold recruiting ids."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Query, Request
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

from arena.people import consent, participant_list, participants, privacy
from arena.people.ledger import ledger
from arena.people.recruiting import invitations
from arena.people.recruiting.admission import PROLIFIC_QUERY
from arena.people.recruiting.invitee_list import read_invitee_list
from arena.people.screening import checks
from arena.server.access import Operator
from arena.server.console.paging import PageNumber, paged
from arena.server.context import Arena, Context
from arena.server.pages import render
from arena.store.locks import Concern
from arena.study import audit

api = APIRouter(prefix="/api")
pages = APIRouter(prefix="/operator", include_in_schema=False)

Words = Annotated[str, Query(max_length=200)]


class Decision(BaseModel):
    decision: participants.Decision
    reason: str = Field(max_length=2000)


class Links(BaseModel):
    count: int = Field(ge=1, le=invitations.MAX_AT_ONCE)


@api.get("/participants")
def list_participants(
    arena: Arena, _: Operator, search: Words = "", page: PageNumber = 1
) -> dict[str, Any]:
    with arena.database.read() as db:
        return paged(
            page, lambda *part: participant_list.listing(db, arena.study, search.strip(), *part)
        )


@api.get("/participants/{participant_id}")
def participant_details(arena: Arena, _: Operator, participant_id: str) -> dict[str, Any]:
    with arena.database.read() as db:
        answers = participants.find(db, participant_id).answers
        return participant_list.listing(db, arena.study, participant_id)[0] | {
            "answers": answers,
            "consent": consent.latest(db, participant_id),
            "screening": [
                one.model_dump(include={"check", "passed", "findings"})
                for one in checks.tries_of(db, participant_id)
                if one.passed is not None
            ],
            "history": audit.entries(db, participant_id),
        }


@api.post("/participants/{participant_id}/decision")
def decide(arena: Arena, staff: Operator, participant_id: str, body: Decision) -> dict[str, str]:
    with arena.database.write(participant_id) as db:
        participants.decide(db, staff.name, participant_id, body.decision, body.reason)
    ledger.try_to_save(arena.database)
    return {}


@api.post("/participants/{participant_id}/erase")
def erase(arena: Arena, staff: Operator, participant_id: str) -> dict[str, str]:
    """Deletes their recordings, transcripts, answers and votes, for good."""
    privacy.erase(arena.database, staff.name, participant_id, arena.study)
    return {}


@api.get("/invitations")
def unused_invitations(arena: Arena, _: Operator, page: PageNumber = 1) -> dict[str, Any]:
    with arena.database.read() as db:
        return paged(page, lambda *part: participant_list.unused_invitations(db, *part))


@api.post("/invitations")
def invite(arena: Arena, staff: Operator, request: Request, body: Links) -> dict[str, Any]:
    """The links are shown only this once."""
    return _invite(arena, staff.name, [""] * body.count, arena.url(request))


@api.post("/invitations/from-file")
def invite_from_file(
    arena: Arena,
    staff: Operator,
    request: Request,
    file: Annotated[bytes, Body(media_type="application/octet-stream")],
    column: Words = "",
) -> dict[str, Any]:
    """One link for each row of a CSV or XLSX file, except for people who have one."""
    listed = read_invitee_list(file, "The file", column)
    answer = _invite(arena, staff.name, listed.names, arena.url(request))
    return answer | listed.report(answer["skipped"])


@api.post("/invitations/{invitation_id}/renew")
def renew(arena: Arena, staff: Operator, request: Request, invitation_id: str) -> dict[str, str]:
    with arena.database.write(Concern.ADMISSION) as db:
        return invitations.renew(db, staff.name, invitation_id, arena.url(request))._asdict()


@api.post("/invitations/{invitation_id}/revoke")
def revoke(arena: Arena, staff: Operator, invitation_id: str) -> dict[str, str]:
    with arena.database.write(Concern.ADMISSION) as db:
        invitations.revoke(db, staff.name, invitation_id)
    return {}


@pages.get("/participants")
def participants_page(
    arena: Arena, staff: Operator, request: Request, search: Words = "", page: PageNumber = 1
) -> HTMLResponse:
    found = list_participants(arena, staff, search, page)
    return render(request, "console/participants.html", search=search, **found)


@pages.get("/participants/{participant_id}")
def participant_page(
    arena: Arena, staff: Operator, request: Request, participant_id: str
) -> HTMLResponse:
    person = participant_details(arena, staff, participant_id)
    return render(request, "console/participant.html", person=person)


@pages.get("/invitations")
def invitations_page(
    arena: Arena, staff: Operator, request: Request, page: PageNumber = 1
) -> HTMLResponse:
    return render(
        request,
        "console/invitations.html",
        settings=arena.study.settings,
        url=arena.url(request),
        prolific_query=PROLIFIC_QUERY,
        **unused_invitations(arena, staff, page),
    )


def _invite(arena: Context, author: str, names: list[str], url: str) -> dict[str, Any]:
    with arena.database.write(Concern.ADMISSION) as db:
        made, skipped = invitations.invite(db, author, names, url)
    rows = [invitation._asdict() for invitation in made]
    return {"invitations": rows, "skipped": skipped, "csv": invitations.as_csv(made)}
