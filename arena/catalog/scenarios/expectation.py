"""What should have been done by the end of a call."""

from typing import Any

from pydantic import Field

from arena.base.frozen import Frozen, Text


class ToolUse(Frozen):
    tool: Text
    arguments: dict[str, Any] = {}


class ExpectedAction(Frozen):
    tool: Text
    arguments: dict[str, Any] = Field(
        default={}, description="Each a value, `{one_of: [...]}`, or null for left out."
    )
    unchecked: dict[str, Any] = Field(
        default={}, description="Arguments that may have any value, each with an example."
    )

    @property
    def example(self) -> dict[str, Any]:
        return self.unchecked | {name: choices(value)[0] for name, value in self.arguments.items()}


class Outcome(Frozen):
    actions: tuple[ExpectedAction, ...] = Field(min_length=1)
    in_order: bool = False
    lookups: tuple[ToolUse, ...] = Field(
        default=(), description="What a good agent calls first. For the proof; never graded."
    )


class Expected(Outcome):
    alternatives: tuple[Outcome, ...] = Field(default=(), description="Outcomes that are as good.")
    forbidden: tuple[ToolUse, ...] = Field(
        default=(), description="Calls that fail the task even if they are undone."
    )

    @property
    def outcomes(self) -> tuple[Outcome, ...]:
        return (self, *self.alternatives)


def has_choices(value: Any) -> bool:
    return (
        isinstance(value, dict) and list(value) == ["one_of"] and isinstance(value["one_of"], list)
    )


def choices(value: Any) -> list[Any]:
    return list(value["one_of"]) if has_choices(value) else [value]
