"""The server's process for all that happens after a call."""

import asyncio
import functools
import os
from collections.abc import Callable

from arena import logs
from arena.catalog.study import Study
from arena.problems import Outage, needing_extra
from arena.store.database import Database
from arena.study import after_call, hand_over, orphans
from arena.workers import local_queue
from arena.workers.after_calls import LOOK_SECONDS, AfterCalls
from arena.workers.launch import Launch

_AT_A_TIME = 20


async def run(launch: Launch, database: Database) -> None:
    if hasattr(os, "nice"):
        os.nice(15)  # Transcribing must slow no live call.
    await asyncio.gather(
        _repeat(orphans.Watch(database).look, orphans.LOOK_SECONDS),
        _repeat(functools.partial(_hand_over_some, launch.study, database, set()), LOOK_SECONDS),
        *([work(launch.study, database, beside_calls=True)] if launch.runs_jobs else []),
    )


async def work(study: Study, database: Database, beside_calls: bool) -> None:
    calls = AfterCalls(study, database, beside_calls)
    if database.url is None:
        await local_queue.work(calls)
    else:
        with needing_extra("deploy", "ARENA_DATABASE_URL"):
            from arena.workers import shared_queue
        await shared_queue.work(calls, database)


async def _repeat(step: Callable[[], None], pause: float) -> None:
    while True:
        try:
            await asyncio.to_thread(step)
        except (Outage, OSError) as error:
            logs.note_outage(error)
        await asyncio.sleep(pause)


def _hand_over_some(study: Study, database: Database, charged: set[str]) -> None:
    waiting = hand_over.waiting(database)
    charged.intersection_update(waiting)
    for call_id in [call for call in waiting if call not in charged][:_AT_A_TIME]:
        after_call.charge_early(database, study, call_id)
        charged.add(call_id)
    for call_id in waiting[:_AT_A_TIME]:
        hand_over.hand_over(database, call_id)
