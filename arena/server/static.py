"""The styles and scripts, from memory: each arrival asks for some thirty of them at once."""

import hashlib
from pathlib import Path

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


class StaticFiles:
    def __init__(self, app: ASGIApp, folder: Path) -> None:
        self._app = app
        self._files = {
            f"/static/{path.relative_to(folder).as_posix()}": (
                content := path.read_bytes(),
                _TYPES[path.suffix],
                f'"{hashlib.sha256(content).hexdigest()[:16]}"',
            )
            for path in folder.rglob("*")
            if path.suffix in _TYPES
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") not in ("GET", "HEAD") or scope["path"] not in self._files:
            await self._app(scope, receive, send)
            return
        content, kind, tag = self._files[scope["path"]]
        # A proxy that compresses adds to the tag.
        is_known = tag.strip('"') in Headers(scope=scope).get("if-none-match", "")
        body, status = (None, 304) if is_known else (content, 200)
        await Response(body, status, {"ETag": tag}, kind)(scope, receive, send)
