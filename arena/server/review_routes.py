"""The review queue. Nothing here names the agent, or shows the verdict or the vote."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, StringConstraints

from arena.grading.rulings import Decision
from arena.review import queue
from arena.review.case import case_of
from arena.server.audio import record_of, wav_response
from arena.server.context import Arena
from arena.server.operator_routes import require_operator
from arena.server.pages import render
from arena.store.tables import Call

router = APIRouter(dependencies=[Depends(require_operator)])

# A colon is kept for the names of models.
_Name = StringConstraints(
    strip_whitespace=True, min_length=1, max_length=60, pattern=r"^[^:\x00-\x1f]+$"
)


class Review(BaseModel):
    reviewer: Annotated[str, _Name]
    decision: Decision
    reason: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]


@router.get("/operator/review")
def queue_page(
    arena: Arena,
    request: Request,
    reviewer: Annotated[str, Query(max_length=60)] = "",
    after: str = "",
    call: str | None = None,
) -> HTMLResponse:
    """Shows `call`, or else the next waiting one `after` that id."""
    reviewer, case = reviewer.strip(), None
    with arena.database.read() as db:
        waiting = queue.waiting_for(db, reviewer)
        chosen = call or next(
            (waiter for waiter in waiting if waiter > after), next(iter(waiting), None)
        )
        if reviewer and chosen:
            call_id = queue.reviewable(db, chosen).id
            case = case_of(db, db.get_one(Call, call_id), record_of(arena, call_id))
        agreement = queue.sample_agreement(db)
    return render(
        request,
        "operator_review.html",
        reviewer=reviewer,
        wanted=call,
        case=case,
        waiting=len(waiting),
        agreement=agreement,
    )


@router.get("/operator/review/{call_id}/audio")
def caller_audio(arena: Arena, request: Request, call_id: str) -> Response:
    """The agent's channel is left out, because its voice would give it away."""
    with arena.database.read() as db:
        call = queue.reviewable(db, call_id)
    return wav_response(request, record_of(arena, call.id), caller_only=True)


@router.post("/api/operator/reviews/{call_id}")
def decide(arena: Arena, call_id: str, body: Review) -> dict[str, str]:
    with arena.database.write() as db:
        queue.decide(db, call_id, body.reviewer, body.decision, body.reason)
    return {}
