"""The process that works on calls after they end. Its queue is the table of calls."""

import asyncio
import logging
import os
import time
from collections.abc import Awaitable, Callable
from typing import Any

from sqlalchemy.exc import OperationalError
from sqlmodel import col, select

from arena.agents.keys import Keys
from arena.agents.link import failure_from
from arena.catalog.environment import read_environment
from arena.catalog.vendors import review_vendors
from arena.review.examiner import Examiner
from arena.store.database import Database
from arena.store.tables import Call
from arena.study import after_call, orphans, privacy
from arena.workers.launch import Launch

log = logging.getLogger(__name__)

_LOOK_SECONDS, _RETRY_SECONDS, _MAX_RETRY_SECONDS = 0.5, 30, 1800
_ORPHAN_SECONDS, _DELETE_SECONDS = 1, 60


async def run(launch: Launch, database: Database) -> None:
    if hasattr(os, "nice"):
        os.nice(15)  # Transcribing must slow no live call.
    study = launch.study
    vendors = {stage: review_vendors(study, stage) for stage in ("transcriber", "model")}
    examiner = Examiner(database, study.settings.review, read_environment(study.folder), vendors)

    async def grade(call_id: str) -> None:
        await asyncio.to_thread(after_call.process, database, study, call_id)

    async def end_orphans() -> None:
        while True:
            await asyncio.to_thread(orphans.end_orphaned_calls, database)
            await asyncio.sleep(_ORPHAN_SECONDS)

    async def keep_promises() -> None:
        while True:
            try:
                await asyncio.to_thread(privacy.remove_erased_records, database)
                await asyncio.to_thread(privacy.expire_audio, database, study.settings.consent)
            except (OSError, OperationalError) as error:
                log.error("Records could not be deleted, and will be tried again. %s", error)
            await asyncio.sleep(_DELETE_SECONDS)

    ungraded = col(Call.ending).is_not(None) & col(Call.processed).is_(False)
    unexamined = col(Call.processed).is_(True) & col(Call.examined).is_(False)
    await asyncio.gather(
        end_orphans(),
        keep_promises(),
        _work_through(database, ungraded, grade, "graded", examiner.keys),
        _work_through(database, unexamined, examiner.examine, "examined", examiner.keys),
    )


async def _work_through(
    database: Database, due: Any, job: Callable[[str], Awaitable[None]], name: str, keys: Keys
) -> None:
    retries: dict[str, tuple[float, float]] = {}
    while True:
        with database.read() as db:
            waiting = db.exec(select(Call.id).where(due).order_by(col(Call.started_at))).all()
        for call_id in waiting:
            failed_at, pause = retries.get(call_id, (0, _RETRY_SECONDS / 2))
            if time.time() < failed_at + pause:
                continue
            try:
                await job(call_id)
            except Exception as error:
                cause = failure_from(error, keys).message
                log.error(
                    "Call %s could not be %s, and will be tried again. %s", call_id, name, cause
                )
                retries[call_id] = (time.time(), min(2 * pause, _MAX_RETRY_SECONDS))
        await asyncio.sleep(_LOOK_SECONDS)
