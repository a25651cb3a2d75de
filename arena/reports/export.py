"""Writes a study's votes, calls and reviews as CSV."""

import csv
import json
from collections.abc import Iterable, Sequence
from dataclasses import fields
from datetime import UTC, datetime
from pathlib import Path

from sqlmodel import Session

from arena.store.annotations import history
from arena.store.tables import Annotation
from arena.study.results import CallRow, VoteRow, call_rows, counted_votes

_VOTE_COLUMNS = (
    *("model_a", "model_b", "winner", "judge", "tstamp"),
    *("battle", "scenario", "variant", "choice", "comment", "source", "scenario_is_public"),
)
_REVIEW_COLUMNS = ("call", "author", "model_labelled", "made_at", "decision", "reason", "quote")
# A spreadsheet runs a cell that starts with one of these, or with their full-width forms.
_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


def export(db: Session | None, folder: Path, with_expectations: bool) -> dict[str, int]:
    """The number of rows in each file. A study that has never run has no database."""
    # A verdict's reasons quote the expected values, which are private.
    call_columns = [f.name for f in fields(CallRow) if with_expectations or f.name != "reasons"]
    calls = reversed(call_rows(db)) if db else ()
    reviews = history(db, ["review", "proposal"]) if db else ()
    tables = {
        "votes.csv": (_VOTE_COLUMNS, [_vote(vote) for vote in (counted_votes(db) if db else ())]),
        "calls.csv": (
            call_columns,
            [tuple(getattr(c, name) for name in call_columns) for c in calls],
        ),
        "reviews.csv": (_REVIEW_COLUMNS, [_review(review) for review in reviews]),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, (columns, rows) in tables.items():
        _write(folder / name, columns, rows)
    return {name: len(rows) for name, (_, rows) in tables.items()}


def _review(review: Annotation) -> tuple[object, ...]:
    proposed = {True: "deviation", False: "no_deviation", None: "unanswered"}
    is_model, content = review.kind == "proposal", review.content
    decision = proposed[content["deviation"]] if is_model else content["decision"]
    made_at = datetime.fromtimestamp(review.created_at, UTC)
    return (
        review.call_id,
        review.author,
        is_model,
        made_at,
        decision,
        content["reason"],
        content.get("quote"),
    )


def _vote(vote: VoteRow) -> tuple[object, ...]:
    tie = "tie (bothbad)" if vote.choice == "both_bad" else "tie"
    winner = {1.0: "model_a", 0.0: "model_b", 0.5: tie}[vote.score_a]
    return (
        *(vote.agent_a, vote.agent_b, winner, vote.participant, round(vote.cast_at, 3)),
        *(vote.battle, vote.scenario, vote.variant, vote.choice, vote.comment, vote.source),
        vote.scenario_is_public,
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
