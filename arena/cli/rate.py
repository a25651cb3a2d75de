"""`arena rate`: ratings from any vote file."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from arena.cli.options import AsJson, print_json
from arena.problems import InputError

if TYPE_CHECKING:
    from arena.rating import Ratings


def rate(
    votes: Annotated[
        Path, typer.Argument(metavar="VOTES", help="A CSV, TSV, JSON or JSON Lines file of votes.")
    ],
    anchor: Annotated[
        str | None,
        typer.Option("--anchor", metavar="AGENT", help="Put this agent, not the mean, at 1000."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Rate the agents in a vote file: Bradley-Terry on the Elo scale, with 95% intervals."""
    from arena import rating
    from arena.reports.vote_file import read_votes

    comparisons = read_votes(votes)
    try:
        result = rating.rate(comparisons, anchor)
    except ValueError as error:
        raise InputError.at(votes, None, str(error)) from error
    if as_json:
        print_json(asdict(result))
        return
    console = Console(markup=False, emoji=False, highlight=False)
    console.print(_table(result, anchor))
    for warning in result.warnings:
        console.print(f"Warning: {warning}")


def _table(result: "Ratings", anchor: str | None) -> Table:
    several_groups = len({rating.group for rating in result.ratings}) > 1
    table = Table(box=None, pad_edge=False)
    if several_groups:
        table.add_column("Group", justify="right")
    # Names often differ only at the end, so they wrap and are never cut short.
    table.add_column("Agent", overflow="fold")
    for heading in ("Elo", "95% interval", "Votes"):
        table.add_column(heading, justify="right", no_wrap=True)
    table.add_column(no_wrap=True)
    for rating in result.ratings:
        if rating.low is None or rating.high is None:
            interval = "anchor" if rating.agent == anchor else "none"
        else:
            interval = f"{rating.low:.0f} to {rating.high:.0f}"
        table.add_row(
            *([str(rating.group)] if several_groups else []),
            Text(rating.agent),
            f"{rating.elo:.0f}",
            interval,
            f"{rating.votes:,}",
            "provisional" if rating.provisional else "",
        )
    return table
