"""How long this process's requests took, for the metrics."""

import bisect
import time

from starlette.types import ASGIApp, Message, Receive, Scope, Send

BUCKET_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.2, 0.5, 1, 2.5, 10)

# By status and route: how many fell in each bucket, how many beyond, and their seconds.
Timings = dict[str, list[float]]


class Timed:
    def __init__(self, app: ASGIApp, timings: Timings) -> None:
        self._app, self._timings = app, timings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began, is_answered = time.monotonic(), False

        def note(status: int) -> None:
            # The route's pattern, since a visitor chooses the path.
            route = getattr(scope.get("route"), "path", "other")
            seconds = time.monotonic() - began
            row = self._timings.setdefault(f"{status} {route}", [0] * (len(BUCKET_SECONDS) + 2))
            row[bisect.bisect_left(BUCKET_SECONDS, seconds)] += 1
            row[-1] += seconds

        async def send_and_note(message: Message) -> None:
            nonlocal is_answered
            if message["type"] == "http.response.start":
                is_answered = True
                note(message["status"])
            await send(message)

        try:
            await self._app(scope, receive, send_and_note)
        except Exception:
            if not is_answered:
                note(500)
            raise
