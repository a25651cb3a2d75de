"""`arena rate`: ratings from any vote file."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from arena.base.problems import InputError
from arena.cli import output
from arena.cli.options import AsJson
from arena.cli.output import print_json

if TYPE_CHECKING:
    from rich.table import Table

    from arena.rating import Rating, Ratings


def _column(flag: str, holds: str) -> Any:
    return typer.Option(flag, metavar="NAME", help=f"The column of {holds}.")


def _winner(flag: str, means: str) -> Any:
    text = f"A winner value that means {means}. Can be repeated."
    return typer.Option(flag, metavar="VALUE", help=text)


def rate(
    votes: Annotated[
        Path,
        typer.Argument(metavar="VOTES", help="A CSV, TSV, JSON, JSON Lines, XLSX or Parquet file."),
    ],
    anchor: Annotated[
        str | None,
        typer.Option("--anchor", metavar="AGENT", help="Put this agent, not the mean, at 1000."),
    ] = None,
    as_json: AsJson = False,
    a_column: Annotated[str | None, _column("--a-column", "agent A")] = None,
    b_column: Annotated[str | None, _column("--b-column", "agent B")] = None,
    winner_column: Annotated[str | None, _column("--winner-column", "the winner")] = None,
    loser_column: Annotated[
        str | None, _column("--loser-column", "the loser, in place of A's and B's")
    ] = None,
    participant_column: Annotated[str | None, _column("--participant-column", "the voter")] = None,
    weight_column: Annotated[
        str | None, _column("--weight-column", "how many votes a row stands for")
    ] = None,
    no_weights: Annotated[
        bool, typer.Option("--no-weights", help="Count each row as one vote.")
    ] = False,
    winners: Annotated[
        Literal["names", "sides"] | None,
        typer.Option(help="Whether winners are agents' names or sides, where both would fit."),
    ] = None,
    skip_missing: Annotated[
        bool, typer.Option("--skip-missing", help="Leave out rows with an empty cell or NA.")
    ] = False,
    a_wins: Annotated[
        list[str] | None, _winner("--a-wins", "side A won, whichever agent is there")
    ] = None,
    b_wins: Annotated[
        list[str] | None, _winner("--b-wins", "side B won, whichever agent is there")
    ] = None,
    ties: Annotated[list[str] | None, _winner("--tie", "a tie")] = None,
    sheet: Annotated[
        str | None,
        typer.Option("--sheet", metavar="NAME", help="The workbook's sheet."),
    ] = None,
) -> None:
    """Rate the agents in any vote file. It is Bradley-Terry as Elo, with 95% intervals."""
    from arena import rating
    from arena.results.vote_file import Layout, read_votes

    try:
        layout = Layout(
            a_column=a_column,
            b_column=b_column,
            winner_column=winner_column,
            participant_column=participant_column,
            a_wins=tuple(a_wins or ()),
            b_wins=tuple(b_wins or ()),
            ties=tuple(ties or ()),
            sheet=sheet,
            loser_column=loser_column,
            weight_column=weight_column,
            has_weights=not no_weights,
            reading=winners,
            skips_missing=skip_missing,
        )
    except ValueError as error:
        raise typer.BadParameter(str(error)) from error
    notes: list[str] = []
    found = read_votes(votes, layout, warn=notes.append)
    try:
        result = rating.rate(found, anchor)
    except ValueError as error:
        raise InputError.at(votes, None, str(error)) from error
    result = replace(result, warnings=(*notes, *result.warnings))
    if as_json:
        print_json(asdict(result))
        return
    console = output.console()
    console.print(_table(result, anchor))
    for warning in result.warnings:
        console.print(f"Warning: {warning}")


def _table(result: "Ratings", anchor: str | None) -> "Table":
    several_groups = len({rating.group for rating in result.ratings}) > 1
    headings = ["Rank", "Agent", "Elo", "95% interval", "Votes", ""]
    if several_groups:
        headings.insert(0, "Group")
    table = output.table_of_figures(*headings, names_in=headings.index("Agent"))
    for rating in result.ratings:
        if rating.low is None or rating.high is None:
            interval = "anchor" if rating.agent == anchor else "none"
        else:
            interval = f"{rating.low:.0f} to {rating.high:.0f}"
        cells = [_rank(rating), rating.agent, f"{rating.elo:.0f}", interval, f"{rating.votes:,}"]
        if several_groups:
            cells.insert(0, str(rating.group))
        table.add_row(*cells, "provisional" if rating.provisional else "")
    return table


def _rank(rating: "Rating") -> str:
    best, worst = rating.best_rank, rating.worst_rank
    if best is None or worst is None:
        return ""
    return str(best) if best == worst else f"{best}-{worst}"
