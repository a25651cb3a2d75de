"""Runs one worker until its standard input closes, as it does when the server dies."""

import asyncio
import importlib
import logging
import os
import pickle
import sys
import threading

from arena.call.dozing import DozingLoop
from arena.store.database import Database
from arena.workers.event_loop import WorkerLoop
from arena.workers.launch import Launch


async def _run(module: str, launch: Launch) -> int:
    worker = importlib.import_module(f"arena.workers.{module}")
    task = asyncio.create_task(worker.run(launch, Database(launch.study.folder)))
    loop = asyncio.get_running_loop()

    def wait_for_server() -> None:
        sys.stdin.buffer.read()
        loop.call_soon_threadsafe(task.cancel)

    threading.Thread(target=wait_for_server, daemon=True).start()
    try:
        await task
    except asyncio.CancelledError:
        return 0
    except Exception:
        logging.exception("The process failed")
    return 1


if __name__ == "__main__":
    logging.basicConfig(format=f"{sys.argv[1]}: %(message)s")
    given = pickle.load(sys.stdin.buffer)  # From the server, which started this process.
    loop = DozingLoop() if sys.argv[1] == "media" else WorkerLoop()
    # A normal exit would wait for threads that are loading or running a model.
    os._exit(loop.run_until_complete(_run(sys.argv[1], given)))
