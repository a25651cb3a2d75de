"""How a scenario's tools depend on each other, as far as their declarations show it."""

from collections.abc import Collection, Sequence

from arena.agents.dialogue.phrases import plain
from arena.agents.protocol import ToolSpec
from arena.values.evidence import kind_of

_UNDOING = ("cancel", "delete", "remove")


def is_id(name: str) -> bool:
    return plain(name).split()[-1] == "id"


def undoes(tool: ToolSpec) -> bool:
    return tool.writes and plain(tool.name).split()[0] in _UNDOING


def identifies(tool: ToolSpec) -> bool:
    """Whether it is a look-up that finds the caller, or a record of theirs."""
    kinds = {kind_of(tool.properties[name]) for name in tool.required}
    return not tool.writes and bool(kinds & {"code", "name", "phone", "email"})


def steps_to(tool: ToolSpec, tools: Sequence[ToolSpec], done: Collection[str]) -> list[ToolSpec]:
    """The caller is identified before any write, and a thing is made before its id is used."""
    if not tool.writes:
        return [tool]
    things = [plain(name).split()[:-1] for name in tool.required if is_id(name)]
    makers = [
        other
        for other in tools
        if other.writes
        and not (undoes(tool) or undoes(other) or any(map(is_id, other.required)))
        and plain(other.name).split()[1:] in things
    ]
    before = [*filter(identifies, tools), *makers[:1]]
    return [*(step for step in before if step.name not in done), tool]


def undoer(tool: ToolSpec, tools: Sequence[ToolSpec], ids: Collection[str]) -> ToolSpec | None:
    """The tool that takes back a write which gave `ids`, if that is the way to change it."""
    if not any(word in tool.description.lower() for word in _UNDOING):
        return None
    fitting = (t for t in tools if undoes(t) and t.required and set(t.required) <= set(ids))
    return next(fitting, None)
