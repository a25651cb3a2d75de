"""Shows the agents' downloads and health in the terminal."""

import contextlib
import logging
import threading
from collections.abc import Iterator

from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

from arena.base.problems import Outage
from arena.capacity.agent_status import AgentStatus, AgentStatuses, read_statuses
from arena.runtime.config import WorkerConfig
from arena.store.database import Database

log = logging.getLogger(__name__)

_LOOK_SECONDS = 1


@contextlib.contextmanager
def reporting_on_agents(config: WorkerConfig, database: Database) -> Iterator[None]:
    stop = threading.Event()
    thread = threading.Thread(target=_report, args=(config, database, stop))
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def _report(config: WorkerConfig, database: Database, stop: threading.Event) -> None:
    is_json = config.deployment.log_format == "json"
    console = Console(markup=False, highlight=False, soft_wrap=True, quiet=is_json)
    downloads = _Downloads(console)
    shown: dict[str, AgentStatus] = {}
    while not stop.wait(_LOOK_SECONDS):
        try:
            with database.read() as db:
                agent_statuses = read_statuses(db, config.replica)
        except Outage:
            continue
        downloads.show(agent_statuses)
        for agent in config.study.enabled_agents:
            now = agent_statuses.of(agent.hash)
            if now != shown.get(agent.name):
                shown[agent.name] = now
                line = f"{agent.name} is {now.status}. {now.detail}".strip()
                console.print(line)
                log.info("%s", line)
    downloads.bar.stop()


class _Downloads:
    """A bar on a terminal, and a line for each tenth in a log."""

    def __init__(self, console: Console) -> None:
        columns = ("Downloading models", BarColumn(), DownloadColumn(), TimeRemainingColumn())
        self.bar = Progress(*columns, console=console, disable=not console.is_terminal)
        self._task = self.bar.add_task("")
        self._console = console
        self._tenths = -1

    def show(self, agent_statuses: AgentStatuses) -> None:
        done, total = agent_statuses.done_bytes, agent_statuses.total_bytes
        if not total:
            return
        if self._console.is_terminal:
            self.bar.update(self._task, completed=done, total=total)
            if done < total:
                self.bar.start()
            elif self.bar.live.is_started:
                self.bar.stop()
        elif 10 * done // total != self._tenths:
            self._tenths = 10 * done // total
            self._console.print(f"Downloading models: {done / 1e6:,.0f} of {total / 1e6:,.0f} MB")
