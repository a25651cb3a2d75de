"""Adds calls to one core until a call has 1% of its packets late."""

import asyncio
import contextlib
import time

import httpx
import numpy as np

from arena.record.speech import SOUND_LEVEL
from benchmarks.relay.client import LATE_SECONDS, SETTLING_SECONDS, Caller
from benchmarks.relay.provider import TURN_SECONDS, Session, providing
from benchmarks.relay.servers import WHOLE_CALL, Relay, cpu_seconds
from benchmarks.relay.sounds import on_the_wire

MAX_LATE = 0.01
_ECHO_SECONDS = 5
_DIAL_SECONDS = 0.2
_TAIL_SECONDS = 0.2  # For the span's last packets to arrive.


async def measure(relay: Relay, steps: list[int]) -> dict:
    """The arena holds whole calls, and the baselines echoes. It stops at the second bad step."""
    callers: list[Caller] = []
    rows: list[dict] = []
    is_whole = bool(relay.provider_port)
    path, fields = ("/api/calls", WHOLE_CALL) if is_whole else ("/api/echo", {})
    provider = providing(relay.provider_port) if is_whole else contextlib.nullcontext([])
    async with relay.client() as client, provider as sessions:
        for count in steps:
            began, running = time.monotonic(), list(callers)
            try:
                while len(callers) < count:
                    pause = asyncio.create_task(asyncio.sleep(_DIAL_SECONDS))
                    callers.append(await Caller().dial(client, path, **fields))
                    await pause
            except (httpx.HTTPError, TimeoutError) as error:
                print(f"  Call {len(callers) + 1} did not connect: {error!r}")
                rows.append({"calls": count, "holds": False, "generator_late": 0})
                break
            dialled = time.monotonic()
            await asyncio.sleep(SETTLING_SECONDS)
            row = await _observe(
                relay, callers, sessions, TURN_SECONDS if is_whole else _ECHO_SECONDS
            )
            disturbed = [caller.late_share(began, dialled) for caller in running]
            rows.append(row | {"late_while_dialling": round(float(np.mean(disturbed or 0)), 4)})
            print(" ", rows[-1], flush=True)
            if sum(not row["holds"] for row in rows) == 2:
                break
        await asyncio.gather(*(caller.hang_up() for caller in callers))
    held = [row["calls"] for row in rows if row["holds"]]
    beyond = [row for row in rows if row["calls"] > max(held, default=0)]
    result = {
        "calls": max(held, default=0),
        "is_lower_bound": not beyond or beyond[0]["generator_late"] >= MAX_LATE,
        "steps": rows,
    }
    return result | (_interruptions(callers[: steps[0]], sessions) if is_whole else {})


async def _observe(
    relay: Relay, callers: list[Caller], sessions: list[Session], seconds: float
) -> dict:
    def counters() -> np.ndarray:
        pids, results = relay.processes.values(), sum(s.tool_results for s in sessions)
        return np.array([time.monotonic(), cpu_seconds(pids), time.process_time(), results])

    before = counters()
    await asyncio.sleep(seconds)
    span, cpu, own_cpu, tool_results = counters() - before
    start, end = before[0], before[0] + span
    await asyncio.sleep(_TAIL_SECONDS)
    to_caller = [caller.late_share(start, end) for caller in callers]
    to_provider = [session.late_share(start, end) for session in sessions]
    own = np.array([late for c in callers for at, late in c.own_lateness if start <= at < end])
    return {
        "calls": len(callers),
        "holds": bool(max(to_caller + to_provider) < MAX_LATE),
        "worst_late_to_caller": round(float(max(to_caller)), 4),
        "worst_late_to_provider": round(float(max(to_provider, default=0)), 4),
        "tool_results": int(tool_results),
        "core_share": round(float(cpu / span), 2),
        "cpu_ms_per_call_second": round(float(1000 * cpu / span / len(callers)), 1),
        "generator_core_share": round(float(own_cpu / span), 2),
        "generator_p99_ms": round(1000 * float(np.percentile(own, 99)), 1),
        "generator_late": round(float(np.mean(own > LATE_SECONDS)), 4),
    }


def _interruptions(callers: list[Caller], sessions: list[Session]) -> dict:
    """From the provider's event to the last sound on the wire, in each call's first turn."""
    stops = []
    for caller, session in zip(callers, sessions, strict=False):
        for event in session.interrupted_at[:1]:
            if not (around := [p for p in caller.received if abs(p[0] - event) < 0.7]):
                continue
            samples, times = on_the_wire(around)
            stops += [1000 * (at - event) for at in times[np.abs(samples) > SOUND_LEVEL][-1:]]
    return {"interruption_ms": sorted(round(float(stop)) for stop in stops)}
