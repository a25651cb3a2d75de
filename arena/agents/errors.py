"""A failure, and whose fault it is."""

from typing import Literal

# The agent's fault is voted on. After the provider's or the arena's, the call is repeated.
Fault = Literal["agent", "provider", "arena"]


class AgentError(Exception):
    """Ends a call, or makes an agent unavailable. The message tells the operator what to do."""

    def __init__(self, fault: Fault, message: str) -> None:
        super().__init__(message)
        self.fault = fault
