"""The pages for everyone, and how any page is rendered."""

from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from arena.server.context import Arena, Context
from arena.templating import templates

router = APIRouter()


def render(request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    arena: Context = request.app.state.context
    html = templates.get_template(template).render(
        study_title=arena.study.settings.title,
        show_leaderboard=may_see_leaderboard(arena, request),
        **values,
    )
    return HTMLResponse(html, status)


@router.get("/")
def home(arena: Arena, request: Request) -> HTMLResponse:
    return render(request, "arena.html", notice=arena.study.settings.notice)


def may_see_leaderboard(arena: Context, request: Request) -> bool:
    return arena.study.settings.public_leaderboard or arena.is_operator(request)
