"""Carries the agent protocol between the media process and the agents' process."""

import asyncio
import json
from collections.abc import Awaitable
from typing import Any, get_args

from websockets.asyncio.client import ClientConnection
from websockets.exceptions import WebSocketException

from arena.agents import protocol as p
from arena.agents.link import MAX_UNREAD

_TYPES = {kind.__name__: kind for kind in (*get_args(p.ToAgent), *get_args(p.FromAgent))}


def encode(message: p.ToAgent | p.FromAgent) -> bytes:
    """JSON, a zero byte, and any audio."""
    fields = dict(vars(message))
    pcm: bytes = fields.pop("pcm", b"")
    return json.dumps([type(message).__name__, fields]).encode() + b"\0" + pcm


def decode(data: bytes) -> Any:
    head, _, pcm = data.partition(b"\0")
    name, fields = json.loads(head)
    kind = _TYPES[name]
    return kind(**fields, pcm=pcm) if kind in (p.CallerAudio, p.AgentAudio) else kind(**fields)


def opening(agent_hash: str, briefing: p.Briefing, anticipate: bool = False) -> str:
    content = briefing.model_dump(mode="json")
    return json.dumps({"agent": agent_hash, "briefing": content, "anticipate": anticipate})


class RemoteLink:
    def __init__(
        self, connecting: Awaitable[ClientConnection], agent_hash: str, briefing: p.Briefing
    ) -> None:
        self._outbox: asyncio.Queue[p.ToAgent | p.Failure] = asyncio.Queue()
        self._inbox: asyncio.Queue[p.FromAgent] = asyncio.Queue()
        self._task = asyncio.create_task(self._run(connecting, opening(agent_hash, briefing)))

    def send(self, message: p.ToAgent) -> None:
        self._outbox.put_nowait(message)
        if self._outbox.qsize() == MAX_UNREAD:
            self._inbox.put_nowait(p.Failure("arena", "The agents' process is stuck."))

    async def receive(self) -> p.FromAgent:
        return await self._inbox.get()

    async def report(self, failure: p.Failure) -> None:
        """Tells the agents' process of a failure that only the relay can see, such as a loop."""
        self._outbox.put_nowait(failure)
        await asyncio.sleep(0.1)  # Closing would discard it unsent.

    async def close(self) -> None:
        self._task.cancel()
        await asyncio.wait([self._task])

    async def _run(self, connecting: Awaitable[ClientConnection], first: str) -> None:
        try:
            async with await connecting as socket, asyncio.TaskGroup() as tasks:
                await socket.send(first)
                tasks.create_task(self._forward(socket))
                while True:
                    self._inbox.put_nowait(decode(await socket.recv(decode=False)))
        except* (OSError, WebSocketException):
            self._inbox.put_nowait(p.Failure("arena", "The agents' process stopped."))

    async def _forward(self, socket: ClientConnection) -> None:
        while True:
            await socket.send(encode(await self._outbox.get()))
