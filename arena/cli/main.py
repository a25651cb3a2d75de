"""The list of commands, and what becomes of bad input."""

import io
import os
import sys

import typer

from arena.cli import (
    accounts,
    agents,
    export,
    grade,
    measure,
    participants,
    pay,
    phases,
    plan,
    rate,
    regrade,
    serve,
    study,
    try_out,
)
from arena.cli.rehearse import rehearse
from arena.problems import InputError

app = typer.Typer(
    help="Blind, live voice battles between speech agents.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    *(serve.serve, study.init, study.check, grade.grade, regrade.regrade, pay.pay),
    *(export.report, export.export, rate.rate, plan.plan, measure.measure),
):
    app.command()(command)
app.command()(rehearse)
app.command("try")(try_out.try_out)
app.add_typer(agents.app, name="agents")
app.add_typer(phases.app, name="study")
app.add_typer(participants.app, name="participants")
app.add_typer(accounts.app, name="accounts")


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
