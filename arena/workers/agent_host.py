"""The process in which agents run, so that no model or SDK can delay the audio."""

import asyncio
import json
import os
from collections.abc import Mapping
from typing import Any

from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed

from arena.agents import protocol as p
from arena.agents.link import DirectLink, failure_from
from arena.agents.registry import load_provider
from arena.catalog.agent_entry import AgentEntry
from arena.catalog.environment import read_environment
from arena.store.database import Database
from arena.study.roster import AgentStatus, Roster
from arena.workers.launch import Launch, listen
from arena.workers.remote_link import decode, encode

_RETRY_SECONDS = 30


async def run(launch: Launch, database: Database) -> None:
    if hasattr(os, "nice"):
        os.nice(5)  # A model takes every core it can get, and the media process must come first.
    host = _Host(read_environment(launch.study.folder))
    async with asyncio.TaskGroup() as tasks:
        for entry in launch.study.enabled_agents:
            tasks.create_task(host.prepare(entry))
        await listen(launch, database, "agents", host.serve, host.roster)


def build_agent(entry: AgentEntry, environment: Mapping[str, str]) -> p.Agent[Any]:
    provider = load_provider(entry.provider)
    return provider(provider.settings_type.model_validate(entry.settings), environment)


class _Host:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment = environment
        self._agents: dict[str, p.Agent[Any]] = {}
        self._statuses: dict[str, AgentStatus] = {}
        self._downloads: dict[str, tuple[int, int]] = {}

    def roster(self) -> dict[str, Any]:
        downloads = list(self._downloads.values())
        return Roster(
            agents=self._statuses,
            done_bytes=sum(done for done, _ in downloads),
            total_bytes=sum(total for _, total in downloads),
        ).model_dump()

    async def prepare(self, entry: AgentEntry) -> None:
        while entry.hash not in self._agents:
            try:
                agent = build_agent(entry, self._environment)
                await agent.prepare(self._on_progress)
            except Exception as error:
                detail = failure_from(error).message
                self._statuses[entry.hash] = AgentStatus(status="unavailable", detail=detail)
                await asyncio.sleep(_RETRY_SECONDS)
            else:
                self._agents[entry.hash] = agent
                self._statuses[entry.hash] = AgentStatus(status="ready")

    def _on_progress(self, file: str, done: int, total: int) -> None:
        # Two agents may be waiting for the same file.
        self._downloads[file] = max((done, total), self._downloads.get(file, (0, 0)))

    async def serve(self, socket: ServerConnection) -> None:
        try:
            request = json.loads(await socket.recv())
            agent = self._agents.get(request["agent"])
            briefing = p.Briefing.model_validate(request["briefing"])
            if agent is None:
                await socket.send(encode(p.Failure("arena", "The agent is not ready.")))
            elif request["anticipate"]:
                await agent.anticipate(briefing)
            else:
                await _relay(socket, DirectLink(agent, briefing))
        except* ConnectionClosed:
            pass


async def _relay(socket: ServerConnection, link: DirectLink) -> None:
    async def forward() -> None:
        while True:
            await socket.send(encode(await link.receive()))

    try:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(forward())
            while True:
                link.send(decode(await socket.recv(decode=False)))
    finally:
        await link.close()
