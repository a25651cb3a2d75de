"""The one grader: from what a call's tools did to its verdict."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel

from arena.catalog.expectation import ExpectedAction, Outcome
from arena.catalog.scenario import Scenario
from arena.grading.comparison import (
    Failure,
    accepts,
    compare_writes,
    describe,
    differences,
    forbidden_failure,
)
from arena.grading.effects import final_difference, standing_writes
from arena.tools.backend import Backend, ToolOutcome

GRADER_VERSION = "1"


class Verdict(BaseModel, frozen=True):
    verdict: Literal["success", "failure", "deviation", "unverifiable"]
    reasons: tuple[str, ...]
    failures: tuple[Failure, ...] = ()


def grade(scenario: Scenario, variant: str, calls: Sequence[ToolOutcome]) -> Verdict:
    expected = scenario.variants[variant].expected
    assert expected
    done = [call for call in calls if call.refusal is None]
    writes = standing_writes(calls)
    others = [call for call in calls if not any(call is write for write in writes)]
    by_outcome = [compare_writes(outcome, writes, others) for outcome in expected.outcomes]
    failures = min(
        by_outcome, key=lambda found: (len(found), sum(len(f.differences) for f in found))
    )
    if failures and any(_was_mended(scenario, variant, o, writes, done) for o in expected.outcomes):
        failures = []
    failures += [
        forbidden_failure(call)
        for call in done
        if any(
            call.tool == rule.tool
            and all(accepts(v, (call.normalised or {}).get(k)) for k, v in rule.arguments.items())
            for rule in expected.forbidden
        )
    ]
    if failures:
        reasons = tuple(failure.reason for failure in failures)
        return Verdict(verdict="failure", reasons=reasons, failures=tuple(failures))
    reasons = tuple(f"done as expected: {describe(w.tool, w.normalised)}" for w in writes)
    return Verdict(verdict="success", reasons=reasons)


def solve(
    scenario: Scenario, variant: str, outcome: Outcome, arguments: Sequence[dict[str, Any]] = ()
) -> list[ToolOutcome]:
    """The reference solution on a fresh back end, or with other `arguments` for its actions."""
    backend = Backend(scenario, variant)
    given = arguments or [action.example for action in outcome.actions]
    calls = [(lookup.tool, lookup.arguments) for lookup in outcome.lookups]
    calls += zip((action.tool for action in outcome.actions), given, strict=True)
    return [backend.call_through_failure(*call) for call in calls]


def _was_mended(
    scenario: Scenario,
    variant: str,
    outcome: Outcome,
    writes: Sequence[ToolOutcome],
    done: Sequence[ToolOutcome],
) -> bool:
    """Whether a wrong write was put right by a later one, so that the final state is the same.

    Booking for two and changing that to three is no worse than booking for three.
    """
    rows = [{(effect.table, effect.row) for effect in write.effects} for write in writes]
    amended = sum(map(len, rows)) > len(set().union(*rows))
    if outcome.in_order or not amended:
        return False
    arguments = [_as_the_agent_would(action, done) for action in outcome.actions]
    reference = solve(scenario, variant, outcome, arguments)
    if any(call.refusal for call in reference):
        return False
    # With no more writes than were expected, none was a correction, and the fields have decided.
    corrected = len(writes) > len(outcome.actions)
    return corrected and final_difference(reference) == final_difference(done)


def _as_the_agent_would(action: ExpectedAction, done: Sequence[ToolOutcome]) -> dict[str, Any]:
    """The expected arguments, with the agent's own wherever they are free or as good."""
    tries = [call for call in reversed(done) if call.tool == action.tool]
    closest = min(tries, key=lambda call: len(differences(action, call)), default=None)
    if closest is None:
        return action.example
    wrong = {difference.field for difference in differences(action, closest)}
    given = closest.normalised or {}
    return {k: v if k in wrong else given.get(k) for k, v in action.example.items()}
