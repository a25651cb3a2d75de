"""What a way of leading the dialogue must provide, and what it may do."""

from abc import ABC, abstractmethod
from typing import Any, Generic, Protocol, TypeVar

State = TypeVar("State")


class Turn(Protocol):
    async def say(self, text: str) -> None: ...

    async def use_tool(self, name: str, arguments: Any) -> dict[str, Any]: ...

    def note(self, text: str) -> None: ...

    def count(self, amounts: dict[str, float]) -> None: ...


class Dialogue(ABC, Generic[State]):
    # All that a turn may change, so that a withdrawn turn can be undone.
    state: State

    @abstractmethod
    async def warm_up(self) -> None:
        """Lets a local model read the conversation so far, before the caller next speaks."""

    @abstractmethod
    async def respond(self, text: str, turn: Turn) -> None: ...
