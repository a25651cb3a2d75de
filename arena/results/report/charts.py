"""The report's charts. One that has nothing to show is left out."""

import io
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, get_args

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from matplotlib.transforms import Bbox

from arena.grading.failure_kinds import FailureKind
from arena.results.report.agent_results import AgentResults, Share, by_success

_INK = "#1d1c24"
_ACCENT = "#4f4bd8"
_GREEN = "#0b7a70"
_GRID = "#e3e1db"
# Okabe and Ito's colours, which people with any common colour blindness can tell apart.
_KIND_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
_WIDTH = 9.0
_ROW = 0.27
_DPI = 110
_MAX_NAMED_POINTS = 8
_MAX_NUMBERED_CELLS = 200
_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "text.color": _INK,
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": _GRID,
    "svg.hashsalt": "arena",
    "svg.fonttype": "none",
}
_drawing = threading.Lock()  # Matplotlib's settings are global.


def draw_charts(agents: list[AgentResults], *formats: str) -> dict[str, bytes]:
    """Each chart in each format, by file name. The same data gives the same files."""
    files = {}
    with _drawing, matplotlib.rc_context(_STYLE):
        for name, figure in _figures(agents):
            for suffix in formats:
                file = io.BytesIO()
                figure.savefig(file, format=suffix, dpi=_DPI, metadata={"Date": None})
                files[f"{name}.{suffix}"] = file.getvalue()
    return files


def _figures(agents: list[AgentResults]) -> Iterator[tuple[str, Figure]]:
    if rated := [agent for agent in agents if agent.rating]:
        yield "elo", _elo(rated)
        names, label = [agent.name for agent in rated], "Share of votes won by the row's agent"
        yield "head_to_head", _matrix(rated, names, lambda a: a.wins_against, label)
        yield "wins_by_scenario", _by_scenario(rated, lambda a: a.wins_in, "Share of votes won")
    if graded := by_success(agents):
        yield "success", _success(graded)
        label = "Task Success Rate"
        yield "success_by_scenario", _by_scenario(graded, lambda a: a.successes_in, label)
    in_main_group = [agent for agent in rated if agent.rating and agent.rating.group == 1]
    if both := [agent for agent in in_main_group if agent.success_rate is not None]:
        yield "liked_and_done", _liked_and_done(both)
    if any(agent.failure_kinds for agent in graded):
        yield "failure_kinds", _failure_kinds(graded)


def _frame(
    rows: Sequence[str], below: float = 0.55, above: float = 0.15, right: float = 0.3
) -> tuple[Figure, Axes]:
    """Margins are set by hand, in inches: Matplotlib's own layout draws everything twice."""
    left = 0.3 + 0.078 * max(map(len, rows))
    height = below + above + max(_ROW * len(rows), 0.9)
    figure = Figure((_WIDTH, height))
    box = (left / _WIDTH, below / height, 1 - (left + right) / _WIDTH, 1 - (below + above) / height)
    axes = figure.add_axes(box)
    axes.set_yticks(range(len(rows)), rows)
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.tick_params(length=0)
    return figure, axes


def _intervals(
    rows: Sequence[str], values: Sequence[Sequence[Any]], colour: str, label: str
) -> tuple[Figure, Axes]:
    figure, axes = _frame(rows)
    middle, low, high = np.array(values, float).T
    axes.hlines(range(len(rows)), low, high, colour, lw=4, alpha=0.35)
    axes.plot(middle, range(len(rows)), "o", color=colour, clip_on=False)
    axes.set_xlabel(label)
    axes.grid(axis="x")
    return figure, axes


def _elo(standings: list[AgentResults]) -> Figure:
    ratings = [standing.rating for standing in standings if standing.rating]
    has_groups = len({r.group for r in ratings}) > 1
    names = []
    for rating in ratings:
        name = f"{rating.agent} (group {rating.group})" if has_groups else rating.agent
        names.append(f"{name} *" if rating.provisional else name)
    label = "Preference Elo, with 95% intervals"
    if any(r.provisional for r in ratings):
        label += " (* provisional)"
    return _intervals(names, [(r.elo, r.low, r.high) for r in ratings], _ACCENT, label)[0]


def _success(standings: list[AgentResults]) -> Figure:
    rates = [
        (f"{s.name} *" if s.under_review else s.name, s.success) for s in standings if s.success
    ]
    names = [f"{name}  ({rate.successes:,} of {rate.eligible:,})" for name, rate in rates]
    values = [(rate.rate, rate.low, rate.high) for _, rate in rates]
    label = "Task Success Rate, with 95% intervals"
    if any(s.under_review for s in standings):
        label += " (* provisional: calls are under review)"
    figure, axes = _intervals(names, values, _GREEN, label)
    axes.set_xlim(0, 1)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    return figure


def _liked_and_done(standings: list[AgentResults]) -> Figure:
    named = len(standings) <= _MAX_NAMED_POINTS
    figure = Figure((_WIDTH, 4.2 if named else max(5.2, 0.9 + 0.17 * len(standings))))
    axes = figure.add_axes((0.08, 0.12, 0.88 if named else 0.62, 0.84))
    points = {}
    for number, s in enumerate(standings, 1):
        assert s.rating and s.success and s.success.rate is not None
        x, y = s.rating.elo, s.success.rate
        axes.plot(np.array([s.rating.low, s.rating.high], float), [y, y], color=_ACCENT, alpha=0.3)
        axes.plot([x, x], np.array([s.success.low, s.success.high], float), color=_GREEN, alpha=0.3)
        axes.plot(x, y, "o", color=_ACCENT, ms=7 if named else 13, clip_on=False, zorder=3)
        points[s.name] = x, y
        if not named:
            axes.text(x, y, str(number), c="white", size=7, ha="center", va="center_baseline")
    if not named:
        key = "\n".join(f"{number}  {s.name}" for number, s in enumerate(standings, 1))
        figure.text(0.73, 0.96, key, va="top", size=8, linespacing=1.35)
    axes.set(
        xlabel="Preference Elo: better liked \u2192",
        ylabel="Task Success Rate: gets more done \u2192",
        ylim=(-0.04, 1.04),
    )
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid()
    if named:
        _name_points(axes, points)
    return figure


def _name_points(axes: Axes, points: Mapping[str, tuple[float, float]]) -> None:
    """Labels each point, moving the label by whole lines until it covers no point or label."""
    axes.autoscale_view()
    centres = axes.transData.transform(list(points.values()))
    taken = [Bbox([centre, centre]).padded(4) for centre in centres]
    for name, (x, y) in points.items():
        side, align = (6, "left") if x < 1000 else (-6, "right")
        label = axes.annotate(name, (x, y), (side, 0), textcoords="offset points", ha=align)
        for line in range(2 * _MAX_NAMED_POINTS):
            label.xyann = side, -13 - 11 * line if y > 0.75 else 6 + 11 * line
            if not (box := label.get_window_extent()).count_overlaps(taken):
                break
        taken.append(box)


def _failure_kinds(standings: list[AgentResults]) -> Figure:
    figure, axes = _frame([standing.name for standing in standings], above=0.45)
    left = np.zeros(len(standings))
    for kind, colour in zip(get_args(FailureKind), _KIND_COLOURS, strict=True):
        shares = np.array(
            [s.failure_kinds[kind] / s.success.eligible for s in standings if s.success]
        )
        if shares.any():
            axes.barh(
                range(len(standings)), shares, 0.7, left, color=colour, label=kind.replace("_", " ")
            )
            left += shares
    axes.legend(
        ncols=6,
        frameon=False,
        loc="lower left",
        bbox_to_anchor=(0, 1),
        columnspacing=1,
        handlelength=1,
    )
    axes.set_xlabel("Share of eligible calls, by the first failure in each")
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(axis="x")
    return figure


Shares = Callable[[AgentResults], Mapping[str, Share]]


def _by_scenario(standings: list[AgentResults], shares: Shares, label: str) -> Figure:
    return _matrix(
        standings, sorted({name for s in standings for name in shares(s)}), shares, label
    )


def _matrix(
    standings: list[AgentResults], columns: list[str], shares: Shares, label: str
) -> Figure:
    upright = sum(len(name) + 3 for name in columns) > 70
    below = 0.5 + (0.075 * max(map(len, columns)) if upright else 0.1)
    figure, axes = _frame([standing.name for standing in standings], below, right=0.9)
    cells = [[shares(standing).get(name) for name in columns] for standing in standings]
    rates = np.ma.masked_invalid([[cell.rate if cell else np.nan for cell in row] for row in cells])
    image = axes.imshow(rates, cmap="PuOr", vmin=0, vmax=1, aspect="auto", interpolation="none")
    axes.set_xticks(range(len(columns)), columns, rotation=90 if upright else 0)
    axes.set_xlabel(f"{label}. Grey: no data")
    axes.set_facecolor(_GRID)
    axes.spines[:].set_visible(False)
    if rates.size <= _MAX_NUMBERED_CELLS and len(columns) <= 15:
        _label_cells(axes, cells, with_counts=len(columns) <= 7)
    figure.colorbar(
        image, axes.inset_axes((1.02, 0, 0.02, 1)), format=PercentFormatter(1), ticks=[0, 0.5, 1]
    )
    return figure


def _label_cells(axes: Axes, cells: list[list[Share | None]], with_counts: bool) -> None:
    for y, row in enumerate(cells):
        for x, cell in enumerate(row):
            if cell:
                text = f"{cell.rate:.0%} of {cell.count:,}" if with_counts else f"{cell.rate:.0%}"
                colour = "white" if abs(cell.rate - 0.5) > 0.25 else _INK
                axes.text(x, y, text, ha="center", va="center", size=8, color=colour)
