import asyncio

import pytest

from arena.agents import protocol as p
from arena.runtime import agent_host
from arena.runtime.health import CallHealth
from tests.support.plugin.scripted_agents import tone


class Flaky(p.Agent):
    """Without credit it still connects, as the real ones do."""

    has_credit, calls = False, 0

    async def converse(self, line):
        self.calls += 1
        line.send(p.Ready())
        async for _ in line:
            if not self.has_credit:
                raise p.AgentError("arena", "No credit.")
            line.send(p.AgentAudio("hello", tone(440, 0.1)))


def call_with(*messages):
    health = CallHealth()
    for message in messages:
        health.note(message)
    return health


FAILED = call_with(p.Failure("provider", "Down."))
SILENT = call_with(p.CallerAudio(bytes(48_000 * 10)))
GOOD = call_with(p.AgentAudio("hello", tone(440, 0.1)))
TOO_SHORT_TO_TELL = call_with(p.CallerAudio(bytes(48_000)))


async def until(condition):
    async with asyncio.timeout(10):
        while not condition():
            await asyncio.sleep(0.005)


@pytest.fixture
async def seat(monkeypatch):
    monkeypatch.setattr(agent_host, "RETRY_SECONDS", 0.01)
    seat = agent_host.Seat(Flaky(p.Settings(), {}))
    task = asyncio.create_task(seat.keep([], None))
    await until(lambda: seat.status.status == "ready")
    yield seat
    task.cancel()


async def test_an_agent_that_keeps_failing_leaves_until_it_speaks_again(seat):
    for call in (FAILED, TOO_SHORT_TO_TELL, SILENT, call_with(p.HangUp())):
        seat.count(call)
    await until(lambda: seat.agent.calls >= 2)
    assert (seat.status.status, "No credit." in seat.status.detail) == ("unavailable", True)
    seat.agent.has_credit = True
    await until(lambda: seat.status.status == "ready")


async def test_a_good_call_clears_the_count(seat):
    for call in (FAILED, FAILED, GOOD, FAILED, FAILED):
        seat.count(call)
    await asyncio.sleep(0.05)
    assert (seat.status.status, seat.agent.calls) == ("ready", 0)
