"""Works through what is due, for the one server that a SQLite database has."""

import asyncio
import time

from arena import logs
from arena.problems import Outage
from arena.workers.after_calls import JOBS, LOOK_SECONDS, AfterCalls, Job, pause_after

_DELETE_SECONDS = 60


async def work(calls: AfterCalls) -> None:
    await asyncio.gather(_keep_promises(calls), *(_work_through(calls, job) for job in JOBS))


async def _keep_promises(calls: AfterCalls) -> None:
    while True:
        await calls.keep_promises()
        await asyncio.sleep(_DELETE_SECONDS)


async def _work_through(calls: AfterCalls, job: Job) -> None:
    retries: dict[str, tuple[int, float]] = {}
    while True:
        await asyncio.sleep(LOOK_SECONDS)
        try:
            waiting = await calls.due(job)
        except Outage as error:
            logs.note_outage(error)
            continue
        for call_id in waiting:
            failures, not_before = retries.get(call_id, (0, 0))
            if time.monotonic() < not_before:
                continue
            try:
                await calls.do(job, call_id)
                retries.pop(call_id, None)
            except Exception as error:
                retries[call_id] = (failures + 1, time.monotonic() + pause_after(failures, error))
