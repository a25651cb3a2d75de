"""Each way in which a call can end, and what follows from it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from arena.models.errors import Fault


class Ending(StrEnum):
    HUNG_UP = "hung_up"
    LEFT = "left"
    TIME_LIMIT = "time_limit"
    AGENT_HUNG_UP = "agent_hung_up"
    AGENT_FAILED = "agent_failed"
    AGENT_DROPPED = "agent_dropped"
    AGENT_SILENT = "agent_silent"
    AGENT_NOT_READY = "agent_not_ready"
    NOT_HEARD = "not_heard"
    NOT_CONNECTED = "not_connected"
    NETWORK_LOST = "network_lost"
    ACCOUNT_PROBLEM = "account_problem"
    PROVIDER_OUTAGE = "provider_outage"  # Only in calls that an earlier release stored.
    SERVER_FAULT = "server_fault"


@dataclass(frozen=True)
class Consequence:
    """A call without `retry` is voted on, and one without `verdict` is graded by its tools.

    `retry` is also all that the participant learns, so it must not tell agents apart.
    Where no repeat is left, the call takes the ending `unrepeated`, or else its battle is void.
    """

    retry: Literal["dropped", "not_connected", "not_heard"] | None = None
    verdict: Literal["deviation", "unverifiable"] | None = None
    reason: str = ""
    paid: bool = True
    unrepeated: Ending | None = None


CONSEQUENCES = {
    Ending.HUNG_UP: Consequence(),
    Ending.LEFT: Consequence(),
    Ending.TIME_LIMIT: Consequence(),
    Ending.AGENT_HUNG_UP: Consequence(),
    Ending.AGENT_FAILED: Consequence(),
    Ending.AGENT_DROPPED: Consequence(),
    Ending.AGENT_SILENT: Consequence(),
    # The agent has seen the briefing, so a void battle would let it choose its scenarios.
    Ending.AGENT_NOT_READY: Consequence(
        "dropped", "unverifiable", "the agent was not ready", unrepeated=Ending.AGENT_DROPPED
    ),
    Ending.NOT_HEARD: Consequence("not_heard", "deviation", "the caller never spoke", paid=False),
    Ending.NOT_CONNECTED: Consequence(
        "not_connected", "unverifiable", "the call never began", paid=False
    ),
    Ending.NETWORK_LOST: Consequence("dropped", "unverifiable", "the caller's network failed"),
    Ending.ACCOUNT_PROBLEM: Consequence(
        "dropped", "unverifiable", "the provider refused the operator's account"
    ),
    Ending.PROVIDER_OUTAGE: Consequence("dropped", "unverifiable", "the provider failed"),
    Ending.SERVER_FAULT: Consequence("dropped", "unverifiable", "the arena failed"),
}

# The agent's side broke the call off, or never took it.
DROPPED_BY_AGENT: frozenset[Ending] = frozenset(
    {Ending.AGENT_FAILED, Ending.AGENT_DROPPED, Ending.AGENT_NOT_READY, Ending.PROVIDER_OUTAGE}
)

MAX_ATTEMPTS = 2


def ending_of_fault(fault: Fault, has_begun: bool) -> Ending:
    """Whatever is not the arena's fault or the account's is on the agent's side."""
    if fault == "arena":
        return Ending.SERVER_FAULT
    if fault == "account":
        return Ending.ACCOUNT_PROBLEM
    if not has_begun:
        return Ending.AGENT_NOT_READY
    return Ending.AGENT_DROPPED if fault == "provider" else Ending.AGENT_FAILED
