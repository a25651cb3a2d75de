"""Plays the arena's part in a call with a real adapter."""

import asyncio
import contextlib

from arena.agents import protocol as p
from arena.agents.link import DirectLink
from arena.agents.registry import load_provider
from arena.catalog.scenarios.briefing import brief
from arena.tools.backend import Backend
from tests.support.plugin.scripted_agents import tone
from tests.support.providers.base import KEY


class Harness:
    def __init__(self, agent, scenario, patience=30):
        self.link = DirectLink(agent, brief(scenario, scenario.first_variant))
        self.patience = patience
        self.backend = Backend(scenario, scenario.first_variant)
        self.events, self.outcomes, self.runs_tools = [], [], True

    def speak(self, seconds=0.6, then_quiet=1.2):
        pcm = tone(200, seconds) + bytes(int(then_quiet * 48_000))
        for start in range(0, len(pcm), 4800):
            self.link.send(p.CallerAudio(pcm[start : start + 4800]))

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def lines(self, speaker):
        return list(
            {t.item: t.text for t in self.of(p.Transcript) if t.speaker == speaker}.values()
        )

    def audio(self):
        return b"".join(event.pcm for event in self.of(p.AgentAudio))

    async def until(self, condition):
        async with asyncio.timeout(self.patience):
            while not condition():
                assert not self.of(p.Failure), self.of(p.Failure)
                with contextlib.suppress(TimeoutError):
                    self._take(await asyncio.wait_for(self.link.receive(), 0.05))

    def _take(self, event):
        self.events.append(event)
        if isinstance(event, p.ToolCall) and self.runs_tools:
            self.outcomes.append(self.backend.call(event.name, event.arguments))
            self.link.send(p.ToolResult(event.call_id, self.outcomes[-1].result))

    async def greeted(self):
        await self.until(lambda: self.of(p.Ready))
        self.link.send(p.Start())
        await self.until(lambda: self.of(p.AudioEnd) and self.lines("agent"))

    async def hears(self, text):
        await self.until(lambda: text in self.lines("agent"))

    async def failure(self):
        await self.until(lambda: self.of(p.Failure))
        return self.of(p.Failure)[0]


def build(fake, key=KEY, **settings):
    provider = load_provider(fake.provider)
    return provider(provider.settings_type(**fake.settings | settings), {"KEY": key})


@contextlib.asynccontextmanager
async def calling(fake, scenario, greet=True, key=KEY, **settings):
    tools = brief(scenario, scenario.first_variant).tools
    async with fake.running():
        agent = build(fake, key, **settings)
        await agent.register(tools)
        await agent.prepare(tools, None)
        call = Harness(agent, scenario)
        try:
            if greet:
                await call.greeted()
            yield call
        finally:
            await call.link.close()
