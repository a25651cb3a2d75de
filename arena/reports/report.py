"""Writes the report: one HTML file that needs nothing else, and its charts beside it."""

import multiprocessing
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path

from arena.reports.analysis import STATUSES, Analysis, Standing, analyse
from arena.reports.dataset import Dataset
from arena.reports.png import as_png
from arena.templating import templates

_BATTLES_WORTH_A_PROCESS = 20_000


def write_report(data: Dataset, wanted: str, folder: Path) -> Analysis:
    """`wanted` says how the data was filtered."""
    drawn: list[Future[dict[str, bytes]]] = []
    with _painter(len(data.battles)) as painter:
        painter.submit(_draw, [])  # Loads Matplotlib meanwhile.
        analysis = analyse(data, lambda ranked: drawn.append(painter.submit(_draw, ranked)))
        charts = drawn[0].result()
        elsewhere = {name: painter.submit(as_png, charts[name]) for name in list(charts)[::2]}
        pngs = {name: as_png(chart) for name, chart in charts.items() if name not in elsewhere}
        pngs |= {name: png.result() for name, png in elsewhere.items()}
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
        (folder / "charts" / f"{name}.png").write_bytes(pngs[name])
    return analysis


def _draw(standings: list[Standing]) -> dict[str, bytes]:
    from arena.reports.charts import draw_charts

    return draw_charts(standings)


def _painter(battles: int) -> Executor:
    """A large study's charts are drawn on another core, while its checks are made."""
    if battles < _BATTLES_WORTH_A_PROCESS:
        return ThreadPoolExecutor(1)
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
