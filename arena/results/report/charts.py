"""The report's charts. One that has nothing to show is left out."""

import io
import itertools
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
from arena.results.report.painter import Subject

_INK, _ACCENT, _GREEN, _GRID = "#1d1c24", "#4f4bd8", "#0b7a70", "#e3e1db"
# Okabe and Ito's colours, which people with any common colour blindness can tell apart.
_KIND_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
_WIDTH, _ROW = 9.0, 0.27
_MAX_NAMED_POINTS, _MAX_NUMBERED_CELLS = 8, 200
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


def draw_charts(standings: list[AgentResults], *subjects: Subject) -> dict[str, bytes]:
    """As SVG. Without a date, the same data gives the same file."""
    charts = {}
    with _drawing, matplotlib.rc_context(_STYLE):
        for name, figure in itertools.chain(*(_SUBJECTS[one](standings) for one in subjects)):
            figure.savefig(file := io.BytesIO(), format="svg", metadata={"Date": None})
            charts[name] = file.getvalue()
    return charts


def _of_votes(standings: list[AgentResults]) -> Iterator[tuple[str, Figure]]:
    if rated := [standing for standing in standings if standing.rating]:
        yield "elo", _elo(rated)
        names = [standing.name for standing in rated]
        yield (
            "head_to_head",
            _matrix(
                rated, names, lambda s: s.wins_against, "Share of votes won by the row's agent"
            ),
        )
        yield "wins_by_scenario", _by_scenario(rated, lambda s: s.wins_in, "Share of votes won")


def _of_calls(standings: list[AgentResults]) -> Iterator[tuple[str, Figure]]:
    if graded := by_success(standings):
        yield "success", _success(graded)
        yield (
            "success_by_scenario",
            _by_scenario(graded, lambda s: s.successes_in, "Task Success Rate"),
        )
    if both := [
        s for s in standings if s.rating and s.rating.group == 1 and s.success_rate is not None
    ]:
        yield "liked_and_done", _liked_and_done(both)
    if any(standing.failure_kinds for standing in graded):
        yield "failure_kinds", _failure_kinds(graded)


_SUBJECTS = {"votes": _of_votes, "calls": _of_calls}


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
    groups = len({r.group for r in ratings})
    names = [
        f"{r.agent}{f' (group {r.group})' * (groups > 1)}{' *' * r.provisional}" for r in ratings
    ]
    label = "Preference Elo, with 95% intervals" + " (* provisional)" * any(
        r.provisional for r in ratings
    )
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
            axes.text(
                x,
                y,
                str(number),
                color="white",
                size=7,
                ha="center",
                va="center_baseline",
                zorder=3,
            )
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
    """Each name takes the nearest line that no other has."""
    axes.autoscale_view()
    taken: list[Bbox] = []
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
    axes.set_xticks(range(len(columns)), columns, rotation=90 * upright)
    axes.set_xlabel(f"{label}. Grey: no data")
    axes.set_facecolor(_GRID)
    axes.spines[:].set_visible(False)
    if rates.size <= _MAX_NUMBERED_CELLS and len(columns) <= 15:
        for (y, x), rate in np.ndenumerate(rates.filled(np.nan)):
            text = (
                f"{rate:.0%}" + f" of {cell.count:,}" * (len(columns) <= 7)
                if (cell := cells[y][x])
                else ""
            )
            axes.text(
                x,
                y,
                text,
                ha="center",
                va="center",
                size=8,
                color="white" if abs(rate - 0.5) > 0.25 else _INK,
            )
    figure.colorbar(
        image, axes.inset_axes((1.02, 0, 0.02, 1)), format=PercentFormatter(1), ticks=[0, 0.5, 1]
    )
    return figure
