"""Runs one of a server's workers."""

import asyncio
import importlib
import logging
import os
import sys

from arena.call.dozing import DozingLoop
from arena.store.database import Database
from arena.workers.event_loop import WorkerLoop
from arena.workers.launch import Launch
from arena.workers.supervisor import report_for_duty, when_dismissed


async def _run(module: str, launch: Launch) -> int:
    worker = importlib.import_module(f"arena.workers.{module}")
    task = asyncio.create_task(worker.run(launch, Database(launch.study.folder, launch.deployment)))
    loop = asyncio.get_running_loop()
    when_dismissed(lambda: loop.call_soon_threadsafe(task.cancel))
    try:
        await task
    except asyncio.CancelledError:
        return 0
    except Exception:
        logging.exception("The process failed")
    return 1


if __name__ == "__main__":
    given = report_for_duty(sys.argv[1])
    loop = DozingLoop() if sys.argv[1] == "media" else WorkerLoop()
    # A normal exit would wait for threads that are loading or running a model.
    os._exit(loop.run_until_complete(_run(sys.argv[1], given)))
