"""Compares the writes that still stand at the end of a call with the expected ones."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel

from arena.catalog.scenario import Expected, ExpectedAction
from arena.tools.backend import Row, ToolOutcome

GRADER_VERSION = "1"


class Verdict(BaseModel, frozen=True):
    verdict: Literal["success", "failure", "deviation", "unverifiable"]
    reasons: tuple[str, ...]


def grade(expected: Expected, outcomes: Sequence[ToolOutcome]) -> Verdict:
    writes = standing_writes(outcomes)
    paired = _pair_exact_matches(expected.actions, writes)
    spare = [write for index, write in enumerate(writes) if index not in paired]
    reasons = []
    for index, action in enumerate(expected.actions):
        if index in paired.values():
            continue
        near = [write for write in spare if write.tool == action.tool]
        if near:
            closest = min(near, key=lambda write: len(_differences(action, write)))
            spare.remove(closest)
            reasons += [f"wrong argument: {text}" for text in _differences(action, closest)]
        else:
            reasons.append(_why_missing(action, outcomes, writes))
    reasons += [f"extra action: {_describe(w.tool, w.normalised)} still stands" for w in spare]
    if reasons:
        return Verdict(verdict="failure", reasons=tuple(reasons))
    done = (f"done as expected: {_describe(write.tool, write.normalised)}" for write in writes)
    return Verdict(verdict="success", reasons=tuple(done))


def standing_writes(outcomes: Sequence[ToolOutcome]) -> list[ToolOutcome]:
    """The calls that last wrote something by which the final state differs from the first."""
    first: dict[tuple[str, int], Row | None] = {}
    final: dict[tuple[str, int], Row | None] = {}
    last_writer: dict[tuple[tuple[str, int], str | None], int] = {}
    for index, outcome in enumerate(outcomes):
        for effect in outcome.effects:
            row = (effect.table, effect.row)
            first.setdefault(row, effect.before)
            final[row] = effect.after
            for key in _changed(effect.before, effect.after):
                last_writer[row, key] = index
    standing = {last_writer[row, key] for row in first for key in _changed(first[row], final[row])}
    return [outcomes[index] for index in sorted(standing)]


def _changed(before: Row | None, after: Row | None) -> set[str | None]:
    """The fields that differ, and None if the row came or went."""
    old, new = before or {}, after or {}
    fields: set[str | None] = {key for key in old | new if old.get(key) != new.get(key)}
    return fields | {None} if (before is None) != (after is None) else fields


def _pair_exact_matches(
    actions: Sequence[ExpectedAction], writes: Sequence[ToolOutcome]
) -> dict[int, int]:
    """A largest pairing, write to action, so that no verdict depends on the order of a list."""
    paired: dict[int, int] = {}

    def place(action: int, tried: set[int]) -> bool:
        for index, write in enumerate(writes):
            wanted = actions[action]
            if index in tried or write.tool != wanted.tool or _differences(wanted, write):
                continue
            tried.add(index)
            if index not in paired or place(paired[index], tried):
                paired[index] = action
                return True
        return False

    for action in range(len(actions)):
        place(action, set())
    return paired


def _differences(action: ExpectedAction, write: ToolOutcome) -> list[str]:
    given = write.normalised or {}
    return [
        f"{action.tool} has {key} {_quote(given.get(key))}, expected {_quote(wanted)}"
        for key, wanted in action.arguments.items()
        if _comparable(given.get(key)) != _comparable(wanted)
    ]


def _comparable(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _comparable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_comparable(item) for item in value]
    return value.casefold() if isinstance(value, str) else value


def _why_missing(
    action: ExpectedAction, outcomes: Sequence[ToolOutcome], writes: Sequence[ToolOutcome]
) -> str:
    tries = [o for o in outcomes if o.tool == action.tool and not any(o is w for w in writes)]
    wanted = _describe(action.tool, action.arguments)
    if not tries:
        return f"no action: {wanted} was never done"
    last = tries[-1]
    if last.refusal is None:
        return f"no action: {wanted} does not stand; the last {action.tool} left no lasting change"
    differences = _differences(action, last) if last.normalised else []
    return "; ".join([f"refused call: {action.tool} was refused ({last.refusal})", *differences])


def _describe(tool: str, arguments: dict[str, Any] | None) -> str:
    return f"{tool}({', '.join(f'{k}={_quote(v)}' for k, v in (arguments or {}).items())})"


def _quote(value: Any) -> str:
    return "missing" if value is None else repr(value)
