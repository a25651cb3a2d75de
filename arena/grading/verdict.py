"""The one grader: from what a call's tools did to its verdict."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel

from arena.catalog.scenarios.expectation import ExpectedAction, Outcome
from arena.catalog.scenarios.scenario import Scenario
from arena.grading.comparison import (
    Failure,
    accepts,
    compare_writes,
    describe,
    differences,
    forbidden_failure,
)
from arena.grading.effects import final_difference, lasting_writes
from arena.grading.rereading import reread
from arena.tools.backend import Backend, ToolOutcome

GRADER_VERSION = "2"


class Verdict(BaseModel, frozen=True):
    verdict: Literal["success", "failure", "deviation", "unverifiable"]
    reasons: tuple[str, ...]
    failures: tuple[Failure, ...] = ()


def grade(scenario: Scenario, variant: str, calls: Sequence[ToolOutcome]) -> Verdict:
    expected = scenario.variants[variant].expected
    assert expected
    calls = reread(scenario, variant, calls)
    done = [call for call in calls if call.refusal is None]
    writes = lasting_writes(calls)
    others = [call for call in calls if not any(call is write for write in writes)]
    by_outcome = [compare_writes(outcome, writes, others) for outcome in expected.outcomes]
    failures = min(
        by_outcome, key=lambda found: (len(found), sum(len(f.differences) for f in found))
    )
    if failures and any(_was_fixed(scenario, variant, o, writes, done) for o in expected.outcomes):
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


def _was_fixed(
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
    # With no more writes than were expected, none was a correction, and the fields have decided.
    if outcome.in_order or not amended or len(writes) <= len(outcome.actions):
        return False
    closest = [_closest_arguments(action, writes) for action in outcome.actions]
    # The expected arguments, with the agent's own wherever they are free or as good.
    right = [
        given | {name: action.example.get(name) for name in wrong}
        for action, (given, wrong) in zip(outcome.actions, closest, strict=True)
    ]
    final = final_difference(done)

    def leads_to_final_state(arguments: Sequence[dict[str, Any]]) -> bool:
        calls = reread(scenario, variant, solve(scenario, variant, outcome, arguments))
        return not any(c.refusal for c in calls) and final_difference(calls) == final

    # A wrong argument that leaves no trace in the state cannot have been put right.
    untraced = (
        leads_to_final_state(
            [*right[:index], right[index] | {name: given.get(name)}, *right[index + 1 :]]
        )
        for index, (given, wrong) in enumerate(closest)
        for name in wrong
    )
    return leads_to_final_state(right) and not any(untraced)


def _closest_arguments(
    action: ExpectedAction, writes: Sequence[ToolOutcome]
) -> tuple[dict[str, Any], list[str]]:
    """Those of the write that is most like the action, and the names of the wrong ones."""
    tries = [write for write in writes if write.tool == action.tool]
    if (closest := min(tries, key=lambda w: len(differences(action, w)), default=None)) is None:
        return action.example, []
    return closest.normalised or {}, [found.field for found in differences(action, closest)]
