"""Writes a study's votes and calls as CSV."""

import csv
import json
from collections.abc import Iterable, Sequence
from dataclasses import astuple, fields
from datetime import datetime
from pathlib import Path

from sqlmodel import Session

from arena.study.results import CallRow, VoteRow, call_rows, counted_votes

_VOTE_COLUMNS = (
    *("model_a", "model_b", "winner", "judge", "tstamp"),
    *("battle", "scenario", "variant", "choice", "comment", "source"),
)
# A spreadsheet runs a cell that starts with one of these, or with their full-width forms.
_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


def export(db: Session | None, folder: Path) -> dict[str, int]:
    """The number of rows in each file. A study that has never run has no database."""
    votes = [_vote(vote) for vote in counted_votes(db)] if db else []
    calls = [astuple(call) for call in reversed(call_rows(db))] if db else []
    folder.mkdir(parents=True, exist_ok=True)
    _write(folder / "votes.csv", _VOTE_COLUMNS, votes)
    _write(folder / "calls.csv", [field.name for field in fields(CallRow)], calls)
    return {"votes.csv": len(votes), "calls.csv": len(calls)}


def _vote(vote: VoteRow) -> tuple[object, ...]:
    tie = "tie (bothbad)" if vote.choice == "both_bad" else "tie"
    winner = {1.0: "model_a", 0.0: "model_b", 0.5: tie}[vote.score_a]
    return (
        *(vote.agent_a, vote.agent_b, winner, vote.participant, round(vote.cast_at, 3)),
        *(vote.battle, vote.scenario, vote.variant, vote.choice, vote.comment, vote.source),
    )


def _write(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    draft = path.with_suffix(".part")
    with draft.open("w", encoding="utf-8", newline="") as file:
        # Quoted, a comment stays one cell in a spreadsheet that also splits at semicolons.
        csv.writer(file).writerow(columns)
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows([_cell(value) for value in row] for row in rows)
    draft.replace(path)


def _cell(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    if isinstance(value, dict):
        return json.dumps(value)
    if isinstance(value, list):
        value = "; ".join(value)
    if isinstance(value, str):
        value = value.replace("\0", "")
        return f"'{value}" if value.lstrip().startswith(_FORMULA_STARTS) else value
    return value
