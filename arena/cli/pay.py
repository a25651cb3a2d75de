"""`arena pay`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from arena.cli.database import author, database_of, writing
from arena.cli.options import AsJson, StudyFolder
from arena.cli.output import listing, say, write_new
from arena.problems import InputError


class Format(StrEnum):
    PROLIFIC = "prolific"
    CSV = "csv"


def pay(
    folder: StudyFolder,
    new: Annotated[
        Format | None, typer.Option(help="Put all that is owed into a batch of this format.")
    ] = None,
    again: Annotated[
        int | None, typer.Option(metavar="BATCH", min=1, max=10**9, help="Write an earlier batch.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="A new file for it.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show what participants are owed, or write a payment file."""
    from arena.study import audit, orphans
    from arena.study import pay as paying

    if (new and again) or bool(new or again) != bool(out):
        raise InputError.at(folder, None, "give --out FILE together with either --new or --again")
    chosen: Any = new and new.value
    with database_of(folder) as database:
        orphans.end_orphaned_calls(database)  # A call that a crash left open is paid too.
    with writing(folder) as db:
        batch = paying.make_batch(db, author(), chosen).id if new else again
        if batch and out:
            write_new(out, paying.batch_file(db, batch))
            audit.note(db, author(), "downloaded a pay batch", str(batch))
        now = paying.summary(db)
    lines = [f"Wrote batch {batch} to {out}. Pay it once.\n"] * bool(batch)
    lines += ["Owed:", listing(now["owed"], *paying.Owed._fields)]
    lines += ["\nBatches:", listing(now["batches"], *paying.Batch._fields)]
    say(as_json, now | {"batch": batch}, "\n".join(lines))
