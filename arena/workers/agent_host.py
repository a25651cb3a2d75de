"""The process in which agents run, so that no model or SDK can delay the audio."""

import asyncio
import json
import os
from collections.abc import Sequence
from typing import Any

from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed

from arena.agents import protocol as p
from arena.agents.link import DirectLink, failure_from
from arena.catalog.environment import read_environment
from arena.store.database import Database
from arena.study.roster import AgentStatus, Roster
from arena.workers.health import MAX_FAILURES_IN_A_ROW, CallHealth, probe
from arena.workers.launch import Launch, listen
from arena.workers.remote_link import decode, encode

RETRY_SECONDS = 30.0
_MAX_RETRY_SECONDS = 900


async def run(launch: Launch, database: Database) -> None:
    if hasattr(os, "nice"):
        os.nice(5)  # A model takes every core it can get, and the media process must come first.
    environment = read_environment(launch.study.folder)
    host = _Host({e.hash: Seat(e.build(environment)) for e in launch.study.enabled_agents})
    async with asyncio.TaskGroup() as tasks:
        for seat in host.seats.values():
            tasks.create_task(seat.keep(launch.study.tools, host.on_progress))
        await listen(launch, database, "agents", host.serve, host.roster)


class Seat:
    """One agent's place in the rotation."""

    def __init__(self, agent: p.Agent[Any]) -> None:
        self.agent = agent
        self.status = AgentStatus()
        self._failures: list[str] = []
        self._failing = asyncio.Event()

    def count(self, call: CallHealth) -> None:
        if call.problem:
            self._failures.append(call.problem)
        elif call.spoke:
            self._failures.clear()
        if len(self._failures) >= MAX_FAILURES_IN_A_ROW:
            self._failing.set()

    async def keep(self, tools: Sequence[p.ToolSpec], progress: p.Progress) -> None:
        while problem := await self._prepare(tools, progress):
            self.status = AgentStatus(status="unavailable", detail=problem)
            await asyncio.sleep(RETRY_SECONDS)
        while True:
            self.status = AgentStatus(status="ready")
            await self._failing.wait()
            # Each probe may cost money, so they become rarer.
            problem, pause = self._failures[-1], RETRY_SECONDS
            while problem:
                detail = f"Out of rotation after {MAX_FAILURES_IN_A_ROW} failed calls. {problem}"
                self.status = AgentStatus(status="unavailable", detail=detail)
                await asyncio.sleep(pause)
                problem, pause = await probe(self.agent), min(2 * pause, _MAX_RETRY_SECONDS)
            self._failures.clear()
            self._failing.clear()

    async def _prepare(self, tools: Sequence[p.ToolSpec], progress: p.Progress) -> str | None:
        try:
            await self.agent.prepare(tools, progress)
        except Exception as error:
            return failure_from(error, self.agent.keys).message
        return None


class _Host:
    def __init__(self, seats: dict[str, Seat]) -> None:
        self.seats = seats
        self._downloads: dict[str, tuple[int, int]] = {}

    def roster(self) -> dict[str, Any]:
        downloads = list(self._downloads.values())
        return Roster(
            agents={agent_hash: seat.status for agent_hash, seat in self.seats.items()},
            done_bytes=sum(done for done, _ in downloads),
            total_bytes=sum(total for _, total in downloads),
        ).model_dump()

    def on_progress(self, file: str, done: int, total: int) -> None:
        # Two agents may be waiting for the same file.
        self._downloads[file] = max((done, total), self._downloads.get(file, (0, 0)))

    async def serve(self, socket: ServerConnection) -> None:
        try:
            request = json.loads(await socket.recv())
            seat = self.seats.get(request["agent"])
            briefing = p.Briefing.model_validate(request["briefing"])
            if seat is None or seat.status.status != "ready":
                await socket.send(encode(p.Failure("arena", "The agent is not ready.")))
            elif request["anticipate"]:
                await seat.agent.anticipate(briefing)
            else:
                await _relay(socket, seat, briefing)
        except* ConnectionClosed:
            pass


async def _relay(socket: ServerConnection, seat: Seat, briefing: p.Briefing) -> None:
    link, health = DirectLink(seat.agent, briefing), CallHealth()

    async def forward() -> None:
        while True:
            health.note(event := await link.receive())
            await socket.send(encode(event))

    try:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(forward())
            while True:
                health.note(message := decode(await socket.recv(decode=False)))
                if not isinstance(message, p.Failure):
                    link.send(message)
    finally:
        seat.count(health)
        await link.close()
