"""What the commands share that change a study's database."""

import contextlib
import getpass
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arena.cli.options import print_json
from arena.problems import InputError
from arena.terminal import printable

if TYPE_CHECKING:
    from sqlmodel import Session

    from arena.store.database import Database


def author() -> str:
    try:
        return f"{getpass.getuser()} (terminal)"
    except (KeyError, OSError):  # A container's user may have no name.
        return "(terminal)"


def open_database(folder: Path) -> "Database":
    from arena.catalog.study import require_study
    from arena.store.database import Database

    if not (database := Database(folder)).exists:
        require_study(folder)
    database.migrate()
    return database


@contextlib.contextmanager
def database_of(folder: Path) -> Iterator["Database"]:
    """Whatever the study refuses is bad input."""
    from arena.study.refusals import Refusal

    try:
        yield open_database(folder)
    except Refusal as error:
        raise InputError.at(folder, None, str(error)) from error


@contextlib.contextmanager
def writing(folder: Path) -> Iterator["Session"]:
    with database_of(folder) as database, database.write() as db:
        yield db


def public_url(folder: Path) -> str:
    from arena.catalog.study import load_settings

    return (load_settings(folder).public_url or "http://localhost:8000").rstrip("/")


def write_new(path: Path, text: str) -> None:
    """Links and pay files must never replace earlier ones."""
    try:
        with path.open("x", encoding="utf-8", newline="") as file:
            file.write(text)
    except OSError as error:
        raise InputError.at(path, None, f"cannot be written: {error.strerror}") from error


def say(as_json: bool, document: object, text: str) -> None:
    if as_json:
        print_json(document)
    else:
        print(text)


def table(rows: list[dict[str, Any]], *columns: str) -> str:
    from datetime import UTC, datetime

    def cell(row: dict[str, Any], name: str) -> str:
        if name.endswith("_at"):
            return f"{datetime.fromtimestamp(row[name], UTC):%Y-%m-%d %H:%M}"
        text = "; ".join(row[name]) if isinstance(row[name], list) else row[name]
        return printable(str("" if text is None else text))

    lines = [list(columns), *([cell(row, name) for name in columns] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    shown = ("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
    return "\n".join(shown) if rows else "None."


def open_results(folder: Path, unblind: bool) -> "Database":
    """The data can be read even if the YAML beside it has problems, or is gone."""
    from arena.store.database import Database
    from arena.study import phases, plan

    if (database := Database(folder)).exists:
        database.migrate()
        with database.read() as db:
            is_hidden = phases.rankings_are_hidden(db)
        if is_hidden and not unblind:
            raise InputError.at(
                folder, None, "hides its rankings until it is closed; see --unblind"
            )
        if is_hidden:
            with database.write() as db:
                plan.note_change(
                    db, author(), "The hidden results were looked at before the close."
                )
    else:
        from arena.catalog.study import require_study

        require_study(folder)
    return database
