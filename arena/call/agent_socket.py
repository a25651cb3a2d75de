"""One socket for all calls between the media process and the agents' process.

What is sent in one turn of the loop travels as one message, so a busy server pays for few writes.
"""

import asyncio
import json
import struct
from collections.abc import Callable, Iterator
from typing import Any, get_args

from websockets.asyncio.connection import Connection

from arena.agents import protocol as p

OPENING = json.dumps({"trunk": True})
OPEN, MESSAGE, CALLER_AUDIO, CLOSE, PING = range(5)

_HEAD = struct.Struct("!BII")  # The kind, the call's channel and the body's length.
_TYPES = {kind.__name__: kind for kind in (*get_args(p.ToAgent), *get_args(p.FromAgent))}


class AgentSocket:
    def __init__(self) -> None:
        self._unsent: list[bytes] = []
        self._has_unsent = asyncio.Event()

    def send(self, kind: int, channel: int, body: bytes = b"") -> None:
        self._unsent += (_HEAD.pack(kind, channel, len(body)), body)
        self._has_unsent.set()

    def send_message(self, channel: int, message: p.ToAgent | p.FromAgent) -> None:
        if isinstance(message, p.CallerAudio):
            self.send(CALLER_AUDIO, channel, message.pcm)
        else:
            fields = dict(vars(message))
            pcm: bytes = fields.pop("pcm", b"")
            head = json.dumps([type(message).__name__, fields]).encode()
            self.send(MESSAGE, channel, head + b"\0" + pcm)

    async def run(self, socket: Connection, deliver: Callable[[int, int, bytes], None]) -> None:
        """Ends with the socket, by raising a group of exceptions."""
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._write(socket))
            while True:
                for piece in _pieces(await socket.recv(decode=False)):
                    deliver(*piece)

    async def _write(self, socket: Connection) -> None:
        while True:
            await self._has_unsent.wait()
            self._has_unsent.clear()
            data, self._unsent = b"".join(self._unsent), []
            await socket.send(data)


def decode(kind: int, body: bytes) -> Any:
    if kind == CALLER_AUDIO:
        return p.CallerAudio(body)
    head, _, pcm = body.partition(b"\0")
    name, fields = json.loads(head)
    return p.AgentAudio(**fields, pcm=pcm) if name == "AgentAudio" else _TYPES[name](**fields)


def _pieces(data: bytes) -> Iterator[tuple[int, int, bytes]]:
    end = 0
    while end < len(data):
        kind, channel, length = _HEAD.unpack_from(data, end)
        start = end + _HEAD.size
        end = start + length
        yield kind, channel, data[start:end]
