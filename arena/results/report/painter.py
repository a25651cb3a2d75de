"""Draws a report's charts beside the analysis. It is quick to import, so that it starts first."""

import copy
import multiprocessing
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from typing import TYPE_CHECKING, Literal, NamedTuple

from arena.results.report.png import as_png

if TYPE_CHECKING:
    from arena.results.report.agent_results import AgentResults

Subject = Literal["votes", "calls"]


class Chart(NamedTuple):
    svg: bytes
    png: bytes


class Painter:
    def __init__(self, on_another_core: bool) -> None:
        self._worker: Executor = ThreadPoolExecutor(1)
        self._jobs: list[Future[dict[str, Chart]]] = []
        if on_another_core:
            self._worker = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
            self.paint([], "votes")  # Loads Matplotlib while the data is read.

    def paint(self, standings: list["AgentResults"], subject: Subject) -> None:
        # A copy, since the analysis goes on filling them in.
        self._jobs.append(self._worker.submit(_paint, copy.deepcopy(standings), subject))

    def charts(self) -> dict[str, Chart]:
        """By now the analysis is done, so the PNGs that are left are shared between the cores."""
        drawn = {name: chart for job in self._jobs for name, chart in job.result().items()}
        self._jobs.clear()
        left = [name for name, chart in drawn.items() if not chart.png]
        theirs = {name: self._worker.submit(as_png, drawn[name].svg) for name in left[::2]}
        pngs = {name: as_png(drawn[name].svg) for name in left[1::2]}
        pngs |= {name: job.result() for name, job in theirs.items()}
        return {name: Chart(svg, png or pngs[name]) for name, (svg, png) in drawn.items()}

    def close(self) -> None:
        self._worker.shutdown(wait=False, cancel_futures=True)


def _paint(standings: list["AgentResults"], subject: Subject) -> dict[str, Chart]:
    from arena.results.report.charts import draw_charts

    charts = draw_charts(standings, subject).items()
    return {name: Chart(svg, as_png(svg) if subject == "votes" else b"") for name, svg in charts}
