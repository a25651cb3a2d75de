"""Times how long one agent's burst of lookups holds up the loop that paces everybody's audio.

python -m benchmarks.lookups
"""

import asyncio
import statistics
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

from arena.agents import protocol as p
from arena.call.conversation import Conversation
from arena.catalog.study import load_study
from arena.record.writer import Recorder
from arena.tools.backend import Backend
from tests.support.server import make_study
from tests.support.virtual_call import FakeLink, FakeTransport

LOOKUPS = 30
ROUNDS = 7


def with_slots(scenario, count):
    """The dental scenario with this many open times, ten on each day from 11 March 2027."""
    days = (date(2027, 3, 11) + timedelta(days=number // 10) for number in range(count))
    slots = [{"date": str(day), "time": "15:30", "open": True} for day in days]
    name = scenario.first_variant
    variant = scenario.variants[name].model_copy(update={"state": {"slots": slots}})
    return scenario.model_copy(update={"variants": {name: variant}})


def lookups():
    return [p.ToolCall(str(n), "find_slots", {"date": "2027-03-11"}) for n in range(LOOKUPS)]


async def longest_stall(scenario):
    """In the loop's processor time, which other programs do not lengthen, and by the clock."""
    backend, recorder = Backend(scenario, scenario.first_variant), Recorder(None, p.RELAY_RATE)
    call = Conversation(FakeTransport(frames=50), FakeLink({5: lookups()}), backend, recorder, 60)
    running, gaps = asyncio.create_task(call.run()), []
    while not running.done():
        work, clock = time.thread_time(), time.perf_counter()
        await asyncio.sleep(0.001)
        gaps.append((time.thread_time() - work, time.perf_counter() - clock - 0.001))
    return [1000 * max(column) for column in zip(*gaps, strict=True)]


def milliseconds(work):
    began = time.thread_time()
    work()
    return 1000 * (time.thread_time() - began)


def time_back_end(scenario):
    def look_up(backend):
        return backend.call("find_slots", {"date": "2027-03-11"})

    first = milliseconds(lambda: look_up(Backend(scenario, scenario.first_variant)))
    look_up(backend := Backend(scenario, scenario.first_variant))
    return first, statistics.median(milliseconds(lambda: look_up(backend)) for _ in range(ROUNDS))


def main():
    with tempfile.TemporaryDirectory() as folder:
        [dental] = load_study(make_study(Path(folder), agents=None)).scenarios
    stalls = [asyncio.run(longest_stall(with_slots(dental, 1000))) for _ in range(ROUNDS)]
    work, clock = map(statistics.median, zip(*stalls, strict=True))
    print(f"{LOOKUPS} lookups in 1,000 rows: the loop works {work:.1f} ms, stalls {clock:.1f} ms")
    for rows in (1000, 50_000):
        first, later = time_back_end(with_slots(dental, rows))
        print(f"{rows:,} rows: new back end and first lookup {first:.1f} ms, then {later:.2f} ms")


if __name__ == "__main__":
    main()
