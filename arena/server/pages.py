"""The pages for everyone, and how any page is rendered."""

from typing import Any

import jinja2
from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import HTMLResponse

from arena.reports.leaderboard import leaderboard
from arena.server.context import Arena, Context
from arena.shipped import SHIPPED

router = APIRouter()

_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(SHIPPED / "web" / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)


def render(request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    arena: Context = request.app.state.context
    html = _templates.get_template(template).render(
        study_title=arena.study.settings.title,
        show_leaderboard=_may_see_leaderboard(arena, request),
        **values,
    )
    return HTMLResponse(html, status)


@router.get("/")
def home(arena: Arena, request: Request) -> HTMLResponse:
    return render(request, "arena.html", notice=arena.study.settings.notice)


@router.get("/leaderboard")
def leaderboard_page(arena: Arena, request: Request) -> HTMLResponse:
    if not _may_see_leaderboard(arena, request):
        raise HTTPException(403, "This study's leaderboard is not public.")
    with arena.database.read() as db:
        return render(request, "leaderboard.html", board=leaderboard(db))


def _may_see_leaderboard(arena: Context, request: Request) -> bool:
    return arena.study.settings.public_leaderboard or arena.is_operator(request)
