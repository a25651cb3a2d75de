"""Writes the report: one HTML file that needs nothing else, and its charts beside it."""

import multiprocessing
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path

from arena.reports.analysis import STATUSES, Analysis, analyse
from arena.reports.charts import draw_charts
from arena.reports.dataset import Dataset
from arena.templating import templates

_AGENTS_WORTH_A_PROCESS = 10


def write_report(data: Dataset, wanted: str, folder: Path) -> Analysis:
    """`wanted` says how the data was filtered."""
    with _second_painter(len(data.agents)) as painter:
        painter.submit(draw_charts, analyse(Dataset()), "png")  # Gets it started meanwhile.
        analysis = analyse(data)
        pngs = painter.submit(draw_charts, analysis, "png")
        charts = draw_charts(analysis, "svg")
    html = templates.get_template("report.html").render(
        results=analysis,
        charts=charts,
        statuses=STATUSES,
        wanted=wanted,
        shows_cost=True,
        software=version("speech-agent-arena"),
    )
    (folder / "charts").mkdir(parents=True, exist_ok=True)
    (folder / "report.html").write_text(html, encoding="utf-8")
    for name, chart in charts.items():
        (folder / "charts" / f"{name}.svg").write_bytes(chart)
        (folder / "charts" / f"{name}.png").write_bytes(pngs.result()[name])
    return analysis


def _second_painter(agents: int) -> Executor:
    """Charts of many agents take seconds, so their PNGs are drawn on another core."""
    if agents < _AGENTS_WORTH_A_PROCESS:
        return ThreadPoolExecutor(1)
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
