"""An agent that runs in this process, for the commands that call one without a server."""

import contextlib
from collections.abc import AsyncIterator, Sequence
from typing import Any

from arena.agents import protocol as p
from arena.agents.link import DirectLink, failure_from


async def prepare(
    agent: p.Agent[Any], tools: Sequence[p.ToolSpec] = (), briefing: p.Briefing | None = None
) -> str | None:
    """Get the agent ready for calls. Return the cause, without any key in it, if that fails."""
    try:
        await agent.prepare(tools, lambda *_: None)
        if briefing:
            await agent.anticipate(briefing)
    except Exception as error:
        return failure_from(error, agent.keys).message
    return None


@contextlib.asynccontextmanager
async def linked(agent: p.Agent[Any], briefing: p.Briefing) -> AsyncIterator[DirectLink]:
    link = DirectLink(agent, briefing)
    try:
        yield link
    finally:
        await link.close()
