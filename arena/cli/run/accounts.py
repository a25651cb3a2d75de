"""`arena accounts`."""

from typing import Annotated, Literal

import typer

from arena.cli.database import author, database_of, public_url, writing
from arena.cli.options import AsJson, StudyFolder
from arena.cli.output import listing, say

app = typer.Typer(help="Give people access to the console.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(metavar="NAME")]
Role = Literal["operator", "reviewer", "analyst"]


@app.command()
def add(
    folder: StudyFolder, name: Name, role: Annotated[Role, typer.Option()], as_json: AsJson = False
) -> None:
    """Make an account, and print its sign-in link. It cannot be shown again."""
    from arena.people import accounts

    url = public_url(folder)
    with writing(folder) as db:
        token = accounts.add(db, author(), name, role)
    link = f"{url}/operator#token={token}"
    say(as_json, {"token": token, "link": link}, link)


@app.command("list")
def list_accounts(folder: StudyFolder, as_json: AsJson = False) -> None:
    """Show the accounts and their roles."""
    from arena.people import accounts

    with writing(folder) as db:
        rows = [account.model_dump(exclude={"token_hash"}) for account in accounts.accounts(db)]
    say(as_json, {"rows": rows}, listing(rows, "name", "role", "created_at"))


@app.command()
def remove(folder: StudyFolder, name: Name, as_json: AsJson = False) -> None:
    """End an account's access at once. What it did stays in the log."""
    from arena.people import accounts
    from arena.people.ledger import ledger

    with database_of(folder) as database:
        with database.write() as db:
            accounts.remove(db, author(), name)
        ledger.try_to_save(database)
    say(as_json, {"name": name}, "Removed.")
