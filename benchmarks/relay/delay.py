"""The round trip that an echo adds, before, during and after loss, and its CPU, at four calls."""

import asyncio
import time

import numpy as np

from benchmarks.relay.client import Caller
from benchmarks.relay.servers import Relay, cpu_seconds
from benchmarks.relay.sounds import chirp_times

CALLS, LOSS = 4, 0.02
_WARM_SECONDS, _CLEAN_SECONDS, _LOSSY_SECONDS, _AFTER_SECONDS = 4, 7, 6, 4


async def measure(relay: Relay, rounds: int) -> dict:
    return summarise([await one_round(relay) for _ in range(rounds)])


def summarise(found: list[dict]) -> dict:
    result = {}
    for span in ("clean", "during_loss", "after_loss"):
        delays = 1000 * np.concatenate([one[span] for one in found])
        result[f"{span}_ms"] = round(float(np.median(delays)), 1)
        result[f"{span}_p5_p95_ms"] = np.percentile(delays, [5, 95]).round(1).tolist()
        result[f"{span}_chirps"] = len(delays)
    for name in ("cpu_ms_per_call_second", "with_web_and_jobs"):
        result[name] = round(float(np.mean([one[name] for one in found])), 1)
    return result


async def one_round(relay: Relay) -> dict:
    async with relay.client() as client:
        callers = [await Caller().dial(client, "/api/echo") for _ in range(CALLS)]
    await asyncio.sleep(_WARM_SECONDS)
    groups = (relay.processes.values(), [*relay.processes.values(), *relay.others])
    marks, used = [time.monotonic()], []
    for loss, seconds in ((0, _CLEAN_SECONDS), (LOSS, _LOSSY_SECONDS), (0, _AFTER_SECONDS)):
        used.append(np.array([cpu_seconds(group) for group in groups]))
        for caller in callers:
            caller.loss = loss
        await asyncio.sleep(seconds)
        marks.append(time.monotonic())
    await asyncio.gather(*(caller.hang_up() for caller in callers))
    sent, delays = np.concatenate([_round_trips(caller) for caller in callers], axis=1)
    cpu = 1000 * (used[1] - used[0]) / (marks[1] - marks[0]) / CALLS
    spans = zip(("clean", "during_loss", "after_loss"), marks, marks[1:], strict=False)
    found = {name: delays[(sent >= start) & (sent < end)] for name, start, end in spans}
    return found | {"cpu_ms_per_call_second": cpu[0], "with_web_and_jobs": cpu[1]}


def _round_trips(caller: Caller) -> np.ndarray:
    """Each chirp that came back, with the last one sent before it. They are a second apart."""
    sent, back = chirp_times(caller.sent), chirp_times(caller.received)
    back = back[back > sent[0]]
    origins = sent[np.searchsorted(sent, back) - 1]
    return np.array([origins, back - origins])
