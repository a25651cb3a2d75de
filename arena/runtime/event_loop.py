"""The event loop that talks to providers: uvloop where there is one, watching every socket."""

import asyncio
import contextlib
import socket
import sys
from typing import Any

# A call sends audio all the time, so a provider that acknowledges nothing for this long is gone.
# WebSocket pings could not tell: a healthy Gemini takes up to half a minute to answer one.
UNACKNOWLEDGED_SECONDS = 4

if sys.platform == "win32":
    _Loop = asyncio.ProactorEventLoop
    _GIVE_UP = (5, UNACKNOWLEDGED_SECONDS)  # TCP_MAXRT
elif sys.platform == "darwin":
    from uvloop import Loop as _Loop

    _GIVE_UP = (0x80, UNACKNOWLEDGED_SECONDS)  # TCP_RXT_CONNDROPTIME
else:
    from uvloop import Loop as _Loop

    _GIVE_UP = (18, 1000 * UNACKNOWLEDGED_SECONDS)  # TCP_USER_TIMEOUT


class WorkerLoop(_Loop):
    """SDKs and plug-ins open their own sockets, and all of them do so here."""

    async def create_connection(self, *arguments: Any, **options: Any) -> Any:
        made: Any = await super().create_connection(*arguments, **options)
        if connected := made[0].get_extra_info("socket"):
            with contextlib.suppress(OSError):
                connected.setsockopt(socket.IPPROTO_TCP, *_GIVE_UP)
        return made
