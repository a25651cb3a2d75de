"""The live leaderboard: the report's views, kept until the data changes."""

import threading
import time
from datetime import date
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Query, Request
from fastapi.responses import HTMLResponse
from sqlmodel import Session, col, func, select

from arena.reports.analysis import STATUSES, analyse
from arena.reports.dataset import Filter, read_dataset
from arena.review.queue import sample_agreement
from arena.server.context import Arena
from arena.server.pages import may_see_leaderboard, render
from arena.store.tables import Annotation, Battle, Call, Exclusion

router = APIRouter()

Names = Annotated[list[str], Query(max_length=100)]
Day = date | Literal[""]

_MAX_KEPT = 32
# Battles become abandoned without any change to the data.
_MAX_AGE_SECONDS = 300
_kept: dict[object, dict[str, Any]] = {}
_working = threading.Lock()


@router.get("/leaderboard")
def leaderboard_page(
    arena: Arena,
    request: Request,
    since: Day = "",
    until: Day = "",
    scenario: Names = [],  # noqa: B006  (FastAPI copies these)
    tag: Names = [],  # noqa: B006
    agent: Names = [],  # noqa: B006
) -> HTMLResponse:
    if not may_see_leaderboard(arena, request):
        raise HTTPException(403, "This study's leaderboard is not public.")
    scenarios, tags, agents = (tuple(filter(None, names)) for names in (scenario, tag, agent))
    wanted = Filter(since or None, until or None, scenarios, tags, agents)
    # Waiting visitors would take the threads that participants need.
    if not _working.acquire(timeout=5):
        raise HTTPException(503, "The results are being worked out. Please try again shortly.")
    try:
        with arena.database.read() as db:
            key = (wanted, _state_of(db), time.time() // _MAX_AGE_SECONDS)
            if key not in _kept:
                if len(_kept) >= _MAX_KEPT:
                    _kept.clear()
                _kept[key] = _views(db, wanted)
            views = _kept[key]
    finally:
        _working.release()
    return render(request, "leaderboard.html", 200, **views, shows_cost=arena.is_operator(request))


def _state_of(db: Session) -> tuple[object, ...]:
    marks = (func.max(Battle.closed_at), func.max(Annotation.id), func.max(Exclusion.id))
    examined = db.exec(select(func.count()).where(col(Call.examined))).one()
    return (examined, *(db.exec(select(mark)).one() for mark in marks))


def _views(db: Session, wanted: Filter) -> dict[str, Any]:
    from arena.reports.charts import draw_charts  # Matplotlib would slow the server's start.

    data = read_dataset(db)
    # Counting an open battle would tell its participant who is in it.
    data = data.keeping([battle for battle in data.battles if battle.status != "open"])
    try:
        analysis = analyse(data.filtered(wanted))
    except ValueError as error:
        raise HTTPException(404, f"Nothing to show: {error}") from error
    scenarios = sorted({scenario.scenario for scenario in data.scenarios})
    return {
        "results": analysis,
        "charts": draw_charts(analysis.standings),
        "statuses": [status for status in STATUSES if status != "open"],
        "wanted": wanted,
        "choices": {
            "scenario": scenarios,
            "tag": data.tags,
            "agent": [a.agent for a in data.agents],
        },
        "agreement": sample_agreement(db),
    }
