"""The server's process for all that happens after a call."""

import asyncio
import functools
import os
import time
from collections.abc import Callable

from arena import logs
from arena.catalog.study import Study
from arena.problems import Outage, needing_extra
from arena.store.database import Database
from arena.study import after_call, hand_over, leases, orphans
from arena.workers import local_queue
from arena.workers.after_calls import LOOK_SECONDS, AfterCalls
from arena.workers.launch import Launch

# After an outage, live calls must get the chance to renew their leases. A replica that does not
# have the record waits longer, since the one that does may find the call's true ending in it.
_DOUBT_SECONDS, _DOUBT_SECONDS_ELSEWHERE = 2, 5
_AT_A_TIME = 20


async def run(launch: Launch, database: Database) -> None:
    if hasattr(os, "nice"):
        os.nice(15)  # Transcribing must slow no live call.
    await asyncio.gather(
        _repeat(_Reaper(database).look),
        _repeat(functools.partial(_hand_over_some, launch.study, database, set())),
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


async def _repeat(step: Callable[[], None]) -> None:
    while True:
        try:
            await asyncio.to_thread(step)
        except (Outage, OSError) as error:
            logs.note_outage(error)
        await asyncio.sleep(LOOK_SECONDS)


def _hand_over_some(study: Study, database: Database, charged: set[str]) -> None:
    waiting = hand_over.waiting(database)
    charged.intersection_update(waiting)
    for call_id in [call for call in waiting if call not in charged][:_AT_A_TIME]:
        after_call.charge_early(database, study, call_id)
        charged.add(call_id)
    for call_id in waiting[:_AT_A_TIME]:
        hand_over.hand_over(database, call_id)


class _Reaper:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._expired_since: dict[str, float] = {}

    def look(self) -> None:
        known, self._expired_since = self._expired_since, {}  # An outage leaves it empty.
        with self._database.read() as db:
            found = {lease: known.get(lease, time.monotonic()) for lease in leases.expired(db)}
        if dead := [c for c, since in found.items() if time.monotonic() - since > self._doubt(c)]:
            orphans.end_orphaned_calls(self._database, dead)
        self._expired_since = {lease: at for lease, at in found.items() if lease not in dead}

    def _doubt(self, call_id: str) -> float:
        records = self._database.records
        is_elsewhere = records.is_shared and not records.folder(call_id).exists()
        return _DOUBT_SECONDS_ELSEWHERE if is_elsewhere else _DOUBT_SECONDS
