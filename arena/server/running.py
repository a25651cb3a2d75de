"""Starts everything that a study needs, and stops it again."""

import contextlib
import ipaddress
import logging
import secrets
import signal
import socket

import uvicorn
from filelock import FileLock, Timeout

from arena.catalog.study import Study
from arena.problems import InputError
from arena.server.app import create_app
from arena.server.context import Context, operator_token
from arena.server.results_cache import ResultsCache
from arena.server.terminal import reporting_on_agents
from arena.server.throttle import Throttle
from arena.store.database import Database
from arena.study import phases, plan
from arena.study.live_study import LiveStudy
from arena.study.opening import record_opening
from arena.workers.launch import Launch
from arena.workers.supervisor import workers


def run(study: Study, host: str, port: int) -> None:
    logging.basicConfig(format="%(message)s")
    database = Database(study.folder)
    database.migrate()

    def note_edit(edited: Study) -> None:
        with database.write() as db:
            plan.note_differences(db, edited)

    with contextlib.ExitStack() as stack:
        try:
            stack.enter_context(FileLock(database.folder / "serve.lock", timeout=0))
        except Timeout as error:
            raise InputError.at(study.folder, None, "is already being served") from error
        listener = stack.enter_context(_listen(host, port))
        address, port = listener.getsockname()[:2]
        bound = ipaddress.ip_address(address)
        reachable_here = bound.is_loopback or bound.is_unspecified
        launch = Launch(study=study, secret=secrets.token_hex(), on_loopback=reachable_here)
        token, is_ours = operator_token(study, database)
        live = LiveStudy(study, note_edit)
        app = create_app(Context(launch, database, token, live, ResultsCache(database), Throttle()))
        with database.write() as db:
            record_opening(db, study)
            phase = phases.status(db).phase
        stack.enter_context(live.watching())

        # uvicorn raises the signal again after it has stopped, and the workers must still be ended.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        stack.enter_context(contextlib.suppress(KeyboardInterrupt))
        stack.enter_context(workers(launch, database))
        shown = "localhost" if bound.is_unspecified else f"[{host}]" if ":" in host else host
        url = f"http://{shown}:{port}"
        print(f"{study.settings.title} ({phase}), with its data in {database.folder}")
        by_link = " (by invitation; the console makes links)" * (study.settings.access != "open")
        print(f"  Take part: {url}/{by_link}")
        print(f"  Operate:   {url}/operator{f'#token={token}' if is_ours else ''}", flush=True)
        stack.enter_context(reporting_on_agents(study, database))
        config = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=3)
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = f"cannot be listened on ({error.strerror}); choose another with --host or --port"
        raise InputError.at(f"{host}:{port}", None, cause) from error
    # asyncio sets this only on sockets that name their protocol. Without it, replies wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
