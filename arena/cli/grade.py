"""`arena grade`: a verdict for a list of tool calls."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.options import AsJson, print_json
from arena.problems import InputError


def grade(
    scenario_id: Annotated[str, typer.Argument(metavar="SCENARIO", help="The scenario's id.")],
    calls: Annotated[
        Path, typer.Argument(metavar="CALLS.json", help='A list of {"tool", "arguments"}.')
    ],
    study: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Take the scenario from this study, not the shipped ones."
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Replay tool calls on a fresh back end, and give the verdict."""
    from arena.catalog.study import find_scenario
    from arena.grading import verdict
    from arena.shipped import SHIPPED
    from arena.tools.backend import Backend
    from arena.tools.call_file import read_calls

    scenario = find_scenario(study or SHIPPED, scenario_id)
    expected = scenario.variants[scenario.first_variant].expected
    if expected is None:
        raise InputError.at(scenario_id, None, "is not agentic, so its calls have no verdict")
    backend = Backend(scenario, scenario.first_variant)
    result = verdict.grade(expected, [backend.call(*call) for call in read_calls(calls)])
    if as_json:
        print_json(result.model_dump())
    else:
        print(result.verdict, *result.reasons, sep="\n  ")
