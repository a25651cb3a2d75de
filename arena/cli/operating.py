"""What the commands share that change a study's database."""

import contextlib
import getpass
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arena.cli.options import print_json
from arena.problems import InputError

if TYPE_CHECKING:
    from sqlmodel import Session

    from arena.store.database import Database


def author() -> str:
    try:
        return f"{getpass.getuser()} (terminal)"
    except (KeyError, OSError):  # A container's user may have no name.
        return "(terminal)"


@contextlib.contextmanager
def database_of(folder: Path) -> Iterator["Database"]:
    """Whatever the study refuses is bad input."""
    from arena.catalog.study import require_study
    from arena.store.database import Database
    from arena.study.refusals import Refusal

    if not (database := Database(folder)).path.exists():
        require_study(folder)
    database.migrate()
    try:
        yield database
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
    """People's words must not steer the terminal, so what cannot be printed is left out."""
    from datetime import UTC, datetime

    def cell(row: dict[str, Any], name: str) -> str:
        if name.endswith("_at"):
            return f"{datetime.fromtimestamp(row[name], UTC):%Y-%m-%d %H:%M}"
        text = "; ".join(row[name]) if isinstance(row[name], list) else row[name]
        return "".join(c if c.isprintable() else " " for c in str("" if text is None else text))

    lines = [list(columns), *([cell(row, name) for name in columns] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    shown = ("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
    return "\n".join(shown) if rows else "None."
