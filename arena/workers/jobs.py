"""The process that grades calls and compresses their audio. Its queue is the table of calls."""

import asyncio
import logging
import time

from sqlmodel import col, select

from arena.catalog.study import Study
from arena.store.database import Database
from arena.store.tables import Call
from arena.study import after_call
from arena.workers.launch import Launch

log = logging.getLogger(__name__)

_LOOK_SECONDS, _RETRY_SECONDS = 0.3, 30


async def run(launch: Launch, database: Database) -> None:
    failed_at: dict[str, float] = {}
    while True:
        await asyncio.to_thread(_work, database, launch.study, failed_at)
        await asyncio.sleep(_LOOK_SECONDS)


def _work(database: Database, study: Study, failed_at: dict[str, float]) -> None:
    after_call.end_orphaned_calls(database)
    with database.read() as db:
        ended = col(Call.ending).is_not(None)
        waiting = db.exec(select(Call.id).where(col(Call.processed).is_(False), ended)).all()
    for call_id in waiting:
        if time.time() > failed_at.get(call_id, 0) + _RETRY_SECONDS:
            try:
                after_call.process(database, study, call_id)
            except Exception:
                log.exception("Call %s could not be processed, and will be tried again", call_id)
                failed_at[call_id] = time.time()
