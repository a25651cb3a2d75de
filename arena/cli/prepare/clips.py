"""`arena clips`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from arena.base.files import only_one
from arena.base.problems import InputError
from arena.base.terminal import printable
from arena.cli.database import database_of
from arena.cli.options import AsJson, StudyFolder
from arena.cli.output import listing, say

app = typer.Typer(help="Prepare battles on recorded instructions.", no_args_is_help=True)

Names = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="Only these. May be repeated.")
]


@app.command("list")
def list_clips(folder: StudyFolder, as_json: AsJson = False) -> None:
    """Show which items have audio and answers."""
    from arena.catalog.study import load_study
    from arena.clips.overview import overview

    study = load_study(folder)
    with database_of(folder) as database, database.read() as db:
        rows = overview(db, study)
    columns = ("id", "level", "domain", "language", "audio", "answers", "in_rotation")
    say(as_json, {"rows": rows}, listing(rows, *columns))


@app.command("import")
def import_clips(
    folder: StudyFolder,
    source: Annotated[Path, typer.Argument(metavar="DIR", help="Recordings, in topic folders.")],
    labels: Annotated[Path | None, typer.Option(metavar="SHEET", help="CSV or XLSX.")] = None,
    language: Annotated[str, typer.Option(help="Where the sheet names none.")] = "en",
    as_json: AsJson = False,
) -> None:
    """Make an item of each WAV or MP3 file in a folder."""
    from arena.catalog.study import require_study
    from arena.clips.importing import import_folder

    require_study(folder)
    try:
        new, known = import_folder(source, folder / "clips", labels, language)
    except OSError as error:
        raise InputError.at(error.filename or folder, None, str(error.strerror)) from error
    text = f"Imported {len(new):,} items."
    if known:
        text += f" {known:,} were there already."
    say(as_json, {"imported": new, "known": known}, text)


@app.command()
def answer(
    folder: StudyFolder, agent: Names = None, item: Names = None, as_json: AsJson = False
) -> None:
    """Play each item to each agent that has not answered it. Status 1 if some are left."""
    import asyncio

    from arena.clips.answering import Answered, answer_all, unanswered

    study, agents, items = _prepare(folder, agent, item)
    attempts: list[Answered] = []

    async def run(entry: Any, waiting: list[Any]) -> None:
        async for attempt in answer_all(database, study, entry, waiting):
            attempts.append(attempt)
            said = printable(attempt.problem or "answered")
            typer.echo(f"{len(attempts)}/{total} {entry.name}, {attempt.item}: {said}", err=True)

    busy = "is already having its clips answered"
    with database_of(folder) as database, only_one(database.folder / "clips.lock", folder, busy):
        todo = unanswered(database, agents, items)
        total = sum(map(len, todo.values()))
        for entry in (entry for entry in agents if todo[entry.name]):
            asyncio.run(run(entry, todo[entry.name]))
    done = sum(attempt.problem is None for attempt in attempts)
    silent = sum(not one.audio for one in study.clips if not item or one.id in item)
    problems = [attempt._asdict() for attempt in attempts if attempt.problem]
    document = {"answered": done, "left": total - done, "without_audio": silent}
    text = f"{done:,} new answers, {total - done:,} left to try again. {silent:,} items lack audio."
    say(as_json, document | {"problems": problems}, text)
    raise typer.Exit(int(done < total))


def _prepare(
    folder: Path, agent_names: list[str] | None, item_names: list[str] | None
) -> tuple[Any, list[Any], list[Any]]:
    """The study, with the agents and the items that are to be played."""
    from arena.catalog.study import load_study
    from arena.catalog.yaml_file import suggestion
    from arena.clips.audio import read_instruction, synthesise
    from arena.models.errors import AgentError

    study = load_study(folder)
    agents = {entry.name: entry for entry in study.enabled_agents}
    ids = [one.id for one in study.clips]
    for kind, given, known in (("agent", agent_names, list(agents)), ("item", item_names, ids)):
        for name in set(given or ()) - set(known):
            raise InputError.at(folder, None, f"has no {kind} `{name}`; {suggestion(name, known)}")
    languages = study.settings.clips.languages
    wanted = item_names or [one.id for one in study.clips if one.language in languages]
    try:
        for spoken in synthesise([one for one in study.clips if one.id in wanted]):
            typer.echo(f"Synthesised {spoken.id}.", err=True)
    except (ImportError, AgentError) as error:
        typer.echo(f"No item was synthesised, which needs the `local` extra. {error}", err=True)
    study = load_study(folder)
    items = [one for one in study.clips if one.audio and one.id in wanted]
    for path in filter(None, (one.audio for one in items)):
        read_instruction(path)  # A damaged file is found before anything is paid for.
    return study, [agents[name] for name in dict.fromkeys(agent_names or agents)], items
