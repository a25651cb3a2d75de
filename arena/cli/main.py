"""The list of commands, and what becomes of bad input."""

import io
import os
import sys
from collections.abc import Callable

import typer

from arena.cli import (
    accounts,
    agents,
    clips,
    doctor,
    export,
    grade,
    judge,
    keeping,
    measure,
    participants,
    pay,
    phases,
    plan,
    rate,
    regrade,
    rehearse,
    serve,
    study,
    try_out,
)
from arena.problems import InputError, Outage

_CONTENTS: dict[str, dict[str, Callable[..., None] | typer.Typer]] = {
    "Prepare": {
        "init": study.init,
        "check": study.check,
        "try": try_out.try_out,
        "grade": grade.grade,
        "plan": plan.plan,
        "rehearse": rehearse.rehearse,
        "agents": agents.app,
        "clips": clips.app,
    },
    "Run": {
        "serve": serve.serve,
        "pay": pay.pay,
        "study": phases.app,
        "participants": participants.app,
        "accounts": accounts.app,
    },
    "Deploy": {
        "doctor": doctor.doctor,
        "worker": serve.worker,
        "backup": keeping.backup,
        "restore": keeping.restore,
        "move": keeping.move,
    },
    "Analyse": {
        "report": export.report,
        "export": export.export,
        "regrade": regrade.regrade,
        "rate": rate.rate,
        "measure": measure.measure,
        "judge": judge.app,
    },
}

app = typer.Typer(
    help="Blind, live voice battles between speech agents.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for heading, commands in _CONTENTS.items():
    for name, command in commands.items():
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, rich_help_panel=heading)
        else:
            app.command(name, rich_help_panel=heading)(command)


def main() -> None:
    # The matrices are small, and on a busy machine NumPy's threads only wait for each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Some terminals know only ASCII.
    try:
        app()
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except Outage as error:
        print(error, file=sys.stderr)
        sys.exit(1)
