"""`arena export`."""

import contextlib
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.options import AsJson, StudyFolder, print_json
from arena.problems import InputError


def export(
    folder: StudyFolder,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the files.")],
    with_expectations: Annotated[
        bool,
        typer.Option("--with-expectations", help="Add the verdicts' reasons, which quote them."),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Write a study's votes, calls and reviews as CSV."""
    from arena.catalog.study import require_study
    from arena.reports import export as tables
    from arena.store.database import Database

    database = Database(folder)
    # The data is exported even if the YAML beside it has problems, or is gone.
    if has_run := database.path.exists():
        database.migrate()
    else:
        require_study(folder)
    try:
        with database.read() if has_run else contextlib.nullcontext() as db:
            rows = tables.export(db, out, with_expectations)
    except OSError as error:
        raise InputError.at(out, None, f"cannot be written: {error.strerror}") from error
    if as_json:
        print_json({"rows": rows})
    else:
        for name, count in rows.items():
            print(f"{out / name}: {count:,} rows")
