"""Arguments that several commands share."""

import json
from decimal import Decimal
from pathlib import Path
from typing import Annotated

import typer

StudyFolder = Annotated[Path, typer.Argument(metavar="STUDY", help="The study's folder.")]
ScenarioId = Annotated[str, typer.Argument(metavar="SCENARIO", help="The scenario's id.")]
ScenarioStudy = Annotated[
    Path | None, typer.Option("--study", metavar="DIR", help="Take the scenario from this study.")
]
Unblind = Annotated[
    bool, typer.Option("--unblind", help="Look although rankings are hidden. The report says so.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2, allow_nan=False, default=_money))


def _money(value: object) -> str:
    if not isinstance(value, Decimal):
        raise TypeError(f"{type(value).__name__} has no form in JSON")
    return str(value)
