"""Starts the workers, restarts one that dies, and stops them with the server."""

import contextlib
import logging
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Iterator

from sqlmodel import delete

from arena.store.database import Database
from arena.store.tables import Worker
from arena.workers.launch import Launch

log = logging.getLogger(__name__)

_MODULES = ("media", "agent_host", "jobs")
_STOP_SECONDS = 5
_MAX_PAUSE_SECONDS = 30
_DEFAULTS = {"HF_HUB_DISABLE_TELEMETRY": "1"}


@contextlib.contextmanager
def workers(launch: Launch, database: Database) -> Iterator[None]:
    with database.write() as db:
        db.exec(delete(Worker))
    stop = threading.Event()
    threads = [threading.Thread(target=_keep, args=(name, launch, stop)) for name in _MODULES]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join()


def _keep(module: str, launch: Launch, stop: threading.Event) -> None:
    pause = 0.5
    while not stop.is_set():
        began = time.monotonic()
        status = _run_once(module, launch, stop)
        if not stop.is_set():
            pause = 0.5 if time.monotonic() - began > 60 else min(2 * pause, _MAX_PAUSE_SECONDS)
            log.error("The %s process ended with status %s, and is restarted", module, status)
            stop.wait(pause)


def _run_once(module: str, launch: Launch, stop: threading.Event) -> int:
    child = subprocess.Popen(
        # -P keeps a folder called `arena` in the current one from being imported.
        [sys.executable, "-P", "-m", "arena.workers", module],
        stdin=subprocess.PIPE,
        env=_DEFAULTS | dict(os.environ),
        start_new_session=True,  # Ctrl-C is for the server, which then stops its workers in order.
    )
    assert child.stdin
    with contextlib.suppress(BrokenPipeError), child.stdin:
        child.stdin.write(pickle.dumps(launch))
        child.stdin.flush()
        while child.poll() is None and not stop.wait(0.2):
            pass
    try:
        return child.wait(_STOP_SECONDS)
    except subprocess.TimeoutExpired:
        child.kill()
        return child.wait()
