"""What the media and agents' processes hold, through one long whole call and many short ones."""

import asyncio

from benchmarks.relay.client import Caller
from benchmarks.relay.provider import providing
from benchmarks.relay.servers import WHOLE_CALL, Relay, holdings

_READINGS = 10
_AT_ONCE, _SHORT_SECONDS = 10, 1


def _read(relay: Relay, **when: float) -> dict:
    reading = when | {name: holdings(pid) for name, pid in relay.processes.items()}
    print(" ", reading, flush=True)
    return reading


async def long_call(relay: Relay, seconds: float) -> dict:
    readings = []
    async with relay.client() as client, providing(relay.provider_port) as sessions:
        caller = await Caller().dial(client, "/api/calls", **WHOLE_CALL)
        for number in range(1, _READINGS + 1):
            await asyncio.sleep(seconds / _READINGS)
            readings.append(_read(relay, seconds=number * seconds / _READINGS))
        await caller.hang_up()
    done = {"packets": len(caller.received), "tool_results": sessions[0].tool_results}
    return done | {"readings": readings}


async def short_calls(relay: Relay, count: int) -> dict:
    lines = asyncio.Semaphore(_AT_ONCE)

    async def call() -> None:
        async with lines:
            caller = await Caller().dial(client, "/api/calls", **WHOLE_CALL)
            await asyncio.sleep(_SHORT_SECONDS)
            await caller.hang_up()

    readings = []
    async with relay.client() as client, providing(relay.provider_port) as sessions:
        await call()  # The first one alone, since it fills the server's caches.
        readings.append(_read(relay, calls=1))
        for _ in range(_READINGS):
            await asyncio.gather(*(call() for _ in range(count // _READINGS)))
            await asyncio.sleep(2)
            readings.append(_read(relay, calls=len(sessions)))
    return {"tool_results": sum(s.tool_results for s in sessions), "readings": readings}
