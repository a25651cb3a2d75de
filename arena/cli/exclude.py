"""`arena exclude`."""

import getpass
from typing import Annotated

import typer

from arena.cli.options import AsJson, StudyFolder, print_json
from arena.problems import InputError


def exclude(
    folder: StudyFolder,
    participant: Annotated[str, typer.Argument(metavar="PARTICIPANT", help="As in the export.")],
    reason: Annotated[str, typer.Option(help="It is stored with your login name.")],
    restore: Annotated[bool, typer.Option("--restore", help="Count them again.")] = False,
    as_json: AsJson = False,
) -> None:
    """Leave a participant's battles out of the results. Nothing is deleted."""
    from arena.catalog.study import require_study
    from arena.store.database import Database
    from arena.store.tables import Exclusion, Participant

    require_study(folder)
    database = Database(folder)
    database.migrate()
    with database.write() as db:
        if db.get(Participant, participant) is None:
            raise InputError.at(folder, None, f"has no participant `{participant}`")
        db.add(
            Exclusion(
                participant_id=participant,
                excluded=not restore,
                author=getpass.getuser(),
                reason=reason,
            )
        )
    if as_json:
        print_json({"participant": participant, "excluded": not restore})
    else:
        print(f"{participant} {'counts again' if restore else 'is excluded'}.")
