"""Shares out what is due among any number of workers, through Procrastinate.

The queue is fed from the table of calls, and so holds nothing that could be lost. Each version of
Procrastinate therefore gets a schema of its own, and none is ever migrated or backed up.
"""

import asyncio
import logging
import re
from typing import Any

import procrastinate
from procrastinate.exceptions import ConnectorException
from procrastinate.jobs import Job as QueuedJob
from procrastinate.schema import SchemaManager

from arena.base import logs
from arena.base.problems import Outage
from arena.runtime.call_jobs import JOBS, LOOK_SECONDS, CallJobs, pause_after
from arena.store.database import Database

SCHEMA = "jobs_" + re.sub(r"\W", "_", procrastinate.__version__)

_HEARTBEAT_SECONDS = 3
_STALLED_SECONDS = 15
_RESTART_SECONDS = 2


class _RetryForever(procrastinate.BaseRetryStrategy):
    def get_retry_decision(
        self, *, exception: BaseException, job: QueuedJob
    ) -> procrastinate.RetryDecision:
        pause = pause_after(job.attempts, exception)
        return procrastinate.RetryDecision(retry_in={"seconds": pause})


async def work(calls: CallJobs, database: Database) -> None:
    logging.getLogger("procrastinate").setLevel(logging.CRITICAL)  # It would quote each error.
    asyncio.get_running_loop().set_exception_handler(note_unawaited_error)
    while True:
        try:
            await asyncio.to_thread(_make_schema, database)
            async with _app(calls, database).open_async() as app, asyncio.TaskGroup() as tasks:
                tasks.create_task(_feed(app, calls))
                for queue in (*JOBS, "delete"):
                    tasks.create_task(_take_jobs(app, queue))
        except* (Outage, ConnectorException) as errors:
            logs.note_outage(Outage(f"The job queue failed: {errors.exceptions[0]}"))
        await asyncio.sleep(_RESTART_SECONDS)


def note_unawaited_error(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """A job that ends during an outage fails in a task that Procrastinate never awaits.

    The job is then retried as stalled, so the log needs the outage and no traceback.
    """
    if isinstance(error := context.get("exception"), ConnectorException):
        logs.note_outage(Outage(f"The job queue failed: {error}"))
    else:
        loop.default_exception_handler(context)


def _make_schema(database: Database) -> None:
    with database.write(SCHEMA) as db:
        driver: Any = db.connection().connection.driver_connection
        if not driver.execute("SELECT to_regnamespace(%s)", [SCHEMA]).fetchone()[0]:
            driver.execute(f"CREATE SCHEMA {SCHEMA}; SET LOCAL search_path = {SCHEMA}")
            driver.execute(SchemaManager.get_schema())


def _app(calls: CallJobs, database: Database) -> procrastinate.App:
    _, options = database.engine.dialect.create_connect_args(database.engine.url)
    options = {name: value for name, value in options.items() if name != "context"}
    options["options"] = f"{options.get('options', '')} -c search_path={SCHEMA}"
    pool: dict[str, Any] = {"kwargs": options, "min_size": 1, "max_size": 3, "timeout": 5}
    app = procrastinate.App(connector=procrastinate.PsycopgConnector(**pool))
    for job in JOBS:
        app.task(name=job, queue=job, retry=_RetryForever())(calls.do)

    @app.periodic(cron="* * * * *")
    @app.task(name="delete", queue="delete", lock="delete")
    async def delete(timestamp: int) -> None:
        await calls.delete_expired_data()

    return app


async def _feed(app: procrastinate.App, calls: CallJobs) -> None:
    """Queues what is due. If two workers queue one job, the second run finds the work done."""
    jobs = app.job_manager
    while True:
        for stalled in await jobs.get_stalled_jobs(seconds_since_heartbeat=_STALLED_SECONDS):
            await jobs.retry_job(stalled)
        queued = {queued.lock for queued in await jobs.list_jobs_async()}
        for job in JOBS:
            for call_id in await calls.due(job):
                if (lock := f"{job} {call_id}") not in queued:
                    await app.tasks[job].configure(lock=lock).defer_async(job=job, call_id=call_id)
        await asyncio.sleep(LOOK_SECONDS)


async def _take_jobs(app: procrastinate.App, queue: str) -> None:
    await app.run_worker_async(
        queues=[queue],
        delete_jobs="always",
        listen_notify=False,
        fetch_job_polling_interval=LOOK_SECONDS if queue == "process" else _HEARTBEAT_SECONDS,
        update_heartbeat_interval=_HEARTBEAT_SECONDS,
        shutdown_graceful_timeout=1,
        install_signal_handlers=False,
    )
    raise Outage("a worker lost the database")
