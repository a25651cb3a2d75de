"""What every adapter must do, through its real SDK, against a strict fake of its provider."""

import numpy as np
import pytest

from arena.agents import protocol as p
from arena.base.shipped import SHIPPED
from arena.catalog.scenarios.briefing import brief
from tests.support.phone import strongest_hertz
from tests.support.providers.base import HERTZ, Reply
from tests.support.providers.elevenlabs import FakeElevenLabs
from tests.support.providers.gemini import FakeGemini, FakeVertex
from tests.support.providers.harness import calling
from tests.support.providers.others import FakeEndpoints, FakeExample
from tests.support.providers.realtime import (
    FakeAzure,
    FakeBeta,
    FakeCompatible,
    FakeOpenAI,
    FakeXai,
)

pytestmark = pytest.mark.usefixtures("fake_providers")

REALTIME = [FakeOpenAI, FakeAzure, FakeXai, FakeCompatible, FakeBeta]
ALL = [*REALTIME, FakeGemini, FakeVertex, FakeElevenLabs, FakeEndpoints, FakeExample]
every_adapter = pytest.mark.parametrize("kind", ALL)

THURSDAY, FRIDAY = (("find_slots", {"date": f"2027-03-{day}"}) for day in (11, 12))


@every_adapter
async def test_it_speaks_first_and_both_sides_are_heard_and_transcribed(kind, dental):
    fake, briefing = kind(Reply("Let me see.")), brief(dental, "thursday")
    async with calling(fake, dental) as call:
        greeting = np.frombuffer(call.audio(), "<i2")
        assert (len(greeting), strongest_hertz(greeting)) == (pytest.approx(12_000, abs=2), HERTZ)
        call.speak()
        await call.hears("Let me see.")
        await call.until(lambda: call.lines("caller") == [fake.hears])
    assert call.lines("agent") == [briefing.greeting, "Let me see."]
    assert strongest_hertz(np.frombuffer(fake.audio, "<i2"), fake.input_rate) == 200
    assert fake.prompt.startswith(briefing.prompt)
    assert [tool["name"] for tool in fake.tools] == [tool.name for tool in briefing.tools]
    assert "new_patient_checkup" in str(fake.tools)


@every_adapter
async def test_parallel_calls_run_once_each_and_get_one_reply(kind, dental):
    fake = kind(Reply(tools=[THURSDAY, FRIDAY]), Reply("Both days."), Reply("One too many."))
    async with calling(fake, dental) as call:
        call.speak()
        await call.hears("Both days.")
    assert [result["open_times"] for result in fake.results] == [
        ["09:00", "15:30", "16:30"],
        ["14:00"],
    ]
    assert (len(call.outcomes), len(fake.replies)) == (2, 1)


@every_adapter
async def test_malformed_and_invented_calls_are_refused_and_the_call_goes_on(kind, dental):
    fake = kind(Reply(tools=[("find_slots", '{"date": '), ("order_pizza", {})]), Reply("Sorry."))
    async with calling(fake, dental) as call:
        call.speak()
        await call.hears("Sorry.")
    assert [outcome.tool for outcome in call.outcomes if outcome.refusal] == [
        "find_slots",
        "order_pizza",
    ]
    assert "no tool named" in fake.results[1]["error"]


@pytest.mark.parametrize("kind", [*REALTIME, FakeGemini, FakeVertex])
async def test_a_cancelled_call_gets_no_result(kind, dental):
    fake = kind(Reply(tools=[THURSDAY], cancels=True), Reply("Go on."))
    async with calling(fake, dental) as call:
        call.runs_tools = False
        call.speak()
        await call.until(lambda: call.of(p.ToolCancelled))
        assert bool(call.of(p.ToolCall)) == (kind not in REALTIME)
        for late in call.of(p.ToolCall):
            call.link.send(p.ToolResult(late.call_id, {}))
        await call.until(lambda: not getattr(fake, "active", None))
        call.speak()
        await call.hears("Go on.")
    assert fake.results == []


@every_adapter
async def test_barge_in_stops_the_reply_and_the_next_one_plays(kind, dental):
    fake = kind(Reply("A long story.", seconds=3, unfinished=True), Reply("Yes?"))
    async with calling(fake, dental) as call:
        call.speak()
        await call.hears("A long story.")
        await call.until(lambda: len(call.audio()) > 3 * 48_000)
        story = call.of(p.AgentAudio)[-1].item
        call.events.clear()
        call.speak(then_quiet=0)
        await call.until(lambda: call.of(p.Interrupted))
        call.link.send(p.Played(story, 700, interrupted=True))
        call.speak(seconds=0)
        await call.hears("Yes?")
        await call.until(lambda: any(e.item != story for e in call.of(p.AudioEnd)))
    after = b"".join(event.pcm for event in call.of(p.AgentAudio) if event.item != story)
    assert len(after) == pytest.approx(24_000, abs=4)
    assert np.frombuffer(call.audio(), "<i2").max() < 10_000  # What trailed was much louder.
    if kind in REALTIME:
        assert fake.trims == [700] * fake.can_truncate


@pytest.mark.parametrize("kind", [kind for kind in ALL if kind is not FakeElevenLabs])
async def test_usage_is_reported(kind, dental):
    unit, amount = (
        ("text_output_tokens", 5) if kind is FakeEndpoints else ("audio_output_tokens", 20)
    )
    async with calling(kind(Reply("Hello.")), dental) as call:
        call.speak()
        await call.until(
            lambda: any(usage.amounts.get(unit) == amount for usage in call.of(p.Usage))
        )


@pytest.mark.parametrize("kind", [kind for kind in ALL if kind is not FakeExample])
async def test_typed_text_is_answered(kind, dental):
    fake = kind(Reply("I can read."))
    async with calling(fake, dental) as call:
        call.link.send(p.CallerText("Can you read?"))
        await call.hears("I can read.")


@every_adapter
async def test_an_outage_is_the_providers_fault(kind, dental):
    fake = kind()
    async with calling(fake, dental) as call:
        await fake.break_down()
        call.speak()
        assert (await call.failure()).fault == "provider"


@pytest.mark.parametrize("kind", [k for k in ALL if k not in (FakeExample, FakeElevenLabs)])
async def test_a_wrong_key_is_the_accounts_fault_and_is_not_repeated_back(kind, dental):
    async with calling(kind(), dental, greet=False, key="sk-a-wrong-key") as call:
        if kind is FakeEndpoints:
            call.link.send(p.Start())
        failure = await call.failure()
    assert (failure.fault, "Check the key" in failure.message) == ("account", True)
    assert "[hidden]" in failure.message and "sk-a-wrong-key" not in failure.message


def test_the_example_adapter_is_short():
    assert (
        len((SHIPPED / "docs/example_provider/example_provider.py").read_text().splitlines()) < 80
    )
