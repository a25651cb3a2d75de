"""What a call's writes amount to in the end."""

import json
from collections import Counter
from collections.abc import Sequence

from arena.tools.backend import ToolOutcome
from arena.tools.steps import Row

RowKey = tuple[str, int]


def net_changes(outcomes: Sequence[ToolOutcome]) -> dict[RowKey, tuple[Row | None, Row | None]]:
    """Each touched row as it was at first and is at the end."""
    changes: dict[RowKey, tuple[Row | None, Row | None]] = {}
    for effect in (effect for outcome in outcomes for effect in outcome.effects):
        key = (effect.table, effect.row)
        changes[key] = (changes[key][0] if key in changes else effect.before, effect.after)
    return changes


def standing_writes(outcomes: Sequence[ToolOutcome]) -> list[ToolOutcome]:
    """The calls that last wrote something by which the final state differs from the first."""
    last_writer: dict[tuple[RowKey, str | None], int] = {}
    for index, outcome in enumerate(outcomes):
        # A call that changed nothing, such as a repeat, takes no credit from an earlier one.
        if any(effect.before != effect.after for effect in outcome.effects):
            for effect in outcome.effects:
                for key in _changed(effect.before, effect.after) | set(effect.written):
                    last_writer[(effect.table, effect.row), key] = index
    changes = net_changes(outcomes).items()
    standing = {last_writer[row, key] for row, change in changes for key in _changed(*change)}
    return [outcomes[index] for index in sorted(standing)]


def final_difference(outcomes: Sequence[ToolOutcome]) -> Counter[str]:
    """The net changes, without the ids of new rows, which depend on what was tried before."""
    changes = net_changes(outcomes)
    new_ids = {row.get("id") for before, row in changes.values() if row and before is None}

    def anonymous(row: Row | None) -> Row | None:
        return row and {
            k: "new" if isinstance(v, str) and v in new_ids else v for k, v in row.items()
        }

    return Counter(
        json.dumps([table, before, anonymous(after)], sort_keys=True).casefold()
        for (table, _), (before, after) in changes.items()
        if _changed(before, after)
    )


def _changed(before: Row | None, after: Row | None) -> set[str | None]:
    """The fields that differ, and None if the row came or went."""
    old, new = before or {}, after or {}
    fields: set[str | None] = {key for key in old | new if old.get(key) != new.get(key)}
    return fields | {None} if (before is None) != (after is None) else fields
