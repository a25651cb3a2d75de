"""Clip items, and giving them their audio."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, HTTPException, Request, Response
from fastapi.responses import HTMLResponse

from arena.agents.protocol import RELAY_RATE
from arena.catalog.scenarios.clip_item import ClipItem
from arena.clips import audio
from arena.clips.overview import overview
from arena.server.access import Operator
from arena.server.audio import wav_response
from arena.server.context import Arena, Context
from arena.server.pages import render
from arena.store.locks import Concern
from arena.study import audit

api = APIRouter(prefix="/api")
pages = APIRouter(prefix="/operator", include_in_schema=False)


@api.get("/clips")
def list_clips(arena: Arena, _: Operator) -> dict[str, Any]:
    with arena.database.read() as db:
        return {"rows": overview(db, arena.study)}


@api.get("/clips/{clip_id}/audio")
def clip_audio(arena: Arena, _: Operator, request: Request, clip_id: str) -> Response:
    if (path := _item(arena, clip_id).audio) is None:
        raise HTTPException(404, "This item has no audio yet.")
    return wav_response(request, audio.read_instruction(path), RELAY_RATE)


@api.post("/clips/{clip_id}/audio")
def attach_audio(
    arena: Arena, staff: Operator, clip_id: str, file: Annotated[bytes, Body(media_type="audio/*")]
) -> dict[str, str]:
    """Takes WAV, FLAC, MP3 or Ogg. The agents then have to answer the item anew."""
    audio.attach(_item(arena, clip_id), file)
    arena.live.refresh()
    with arena.database.write(Concern.STAFF) as db:
        audit.note(db, staff.name, "gave a clip its audio", clip_id)
    return {}


@pages.get("/clips")
def clips_page(arena: Arena, staff: Operator, request: Request) -> HTMLResponse:
    agents = len(arena.study.enabled_agents)
    return render(request, "console/clips.html", agents=agents, **list_clips(arena, staff))


@pages.get("/clips/{clip_id}")
def clip_page(arena: Arena, _: Operator, request: Request, clip_id: str) -> HTMLResponse:
    return render(request, "console/clip.html", item=_item(arena, clip_id))


def _item(arena: Context, clip_id: str) -> ClipItem:
    if item := next((item for item in arena.study.clips if item.id == clip_id), None):
        return item
    raise HTTPException(404, "There is no such clip.")
