"""Writes the report: one HTML file that needs nothing else, with its charts and main table."""

from importlib.metadata import version
from pathlib import Path

from arena.base.spreadsheet import csv_text
from arena.base.templating import templates
from arena.results.dataset import Dataset
from arena.results.report.agent_results import COLUMNS
from arena.results.report.analysis import STATUSES, Analysis, analyse
from arena.results.report.painter import Painter

_CHARTS = (
    *("elo", "head_to_head", "wins_by_scenario", "success", "success_by_scenario"),
    *("liked_and_done", "failure_kinds"),
)


def earlier_files(folder: Path) -> list[Path]:
    """Those of a report that is in the folder, known by its page's last line."""
    page = folder / "report.html"
    if not page.is_file() or b"Made with speech-agent-arena" not in page.read_bytes():
        return []
    charts = (folder / f"charts/{name}.{kind}" for name in _CHARTS for kind in ("svg", "png"))
    return [page, folder / "leaderboard.csv", *charts]


def write_report(data: Dataset, wanted: str, folder: Path, painter: Painter) -> Analysis:
    """`wanted` says how the data was filtered."""
    analysis, template = analyse(data, painter.paint), templates.get_template("report.html")
    charts = painter.charts()
    html = template.render(
        results=analysis,
        charts={name: chart.svg for name, chart in charts.items()},
        statuses=STATUSES,
        wanted=wanted,
        shows_cost=True,
        software=version("speech-agent-arena"),
    )
    (folder / "charts").mkdir()
    (folder / "report.html").write_text(html, encoding="utf-8")
    table = csv_text(COLUMNS, (row.values() for row in analysis.leaderboard))
    (folder / "leaderboard.csv").write_text(table, encoding="utf-8", newline="")
    for name, chart in charts.items():
        (folder / "charts" / f"{name}.svg").write_bytes(chart.svg)
        (folder / "charts" / f"{name}.png").write_bytes(chart.png)
    return analysis
