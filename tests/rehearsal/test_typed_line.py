"""A typed call through real adapters, whose turns end in different ways."""

import pytest

from arena.agents.link import DirectLink
from arena.catalog.scenarios.briefing import brief
from arena.rehearsal.lines.typed import TypedLine
from arena.tools.backend import Backend
from tests.support.providers.base import Reply
from tests.support.providers.gemini import FakeGemini
from tests.support.providers.harness import build
from tests.support.providers.others import FakeEndpoints
from tests.support.providers.realtime import FakeOpenAI


@pytest.mark.usefixtures("fake_providers")
@pytest.mark.parametrize("kind", [FakeOpenAI, FakeGemini, FakeEndpoints])
async def test_a_turn_lasts_until_the_answer_to_its_tool_call(kind, dental):
    look = Reply("Let me look.", tools=[("find_slots", {"date": "2027-03-11"})])
    fake, briefing = kind(look, Reply("We have three.")), brief(dental, "thursday")
    async with fake.running():
        agent = build(fake)
        settle = 0 if agent.skip_audio() else 0.6
        await agent.prepare(briefing.tools, None)
        link = DirectLink(agent, briefing)
        line = TypedLine(link, Backend(dental, "thursday"), 30, settle)
        try:
            assert await line.listen()
            await line.say("What is free on Thursday?")
            assert (await line.listen()).endswith("We have three.")
        finally:
            await link.close()
    assert [moment.kind for moment in line.timeline][-2:] == ["tool", "agent"]
    assert line.timeline[-1].text == "We have three." and not line.timed_out
