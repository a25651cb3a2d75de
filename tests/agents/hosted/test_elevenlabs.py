import pytest

from arena.agents import protocol as p
from arena.catalog.scenarios.briefing import brief
from tests.support.providers.base import Reply
from tests.support.providers.elevenlabs import SIGNATURE, FakeElevenLabs
from tests.support.providers.harness import build, calling

pytestmark = pytest.mark.usefixtures("fake_providers")


async def test_registering_is_needed_once_and_keeps_what_is_there(dental):
    tools = brief(dental, "thursday").tools
    async with FakeElevenLabs().running() as fake:
        with pytest.raises(p.AgentError, match=r"agent\.prompt\.tool_ids.*arena agents register"):
            await build(fake).prepare(tools, None)
        assert len(await build(fake).register(tools)) == fake.writes == 4
        assert (await build(fake).register(tools), fake.writes) == ([], 4)
        assert "vad_score" in fake.agent["conversation_config"]["conversation"]["client_events"]

        edited = [tools[0].model_copy(update={"description": "Reworded."})]
        with pytest.raises(p.AgentError, match="does not know the tools find_slots"):
            await build(fake).prepare(edited, None)
        assert await build(fake).register(edited) == ["Created the tool find_slots."]
        await build(fake).prepare([*tools, *edited], None)


async def test_a_wrong_key_is_the_accounts_fault():
    async with FakeElevenLabs().running() as fake:
        with pytest.raises(p.AgentError, match="Check the key") as caught:
            await build(fake, key="a-wrong-key").prepare([], None)
    assert caught.value.fault == "account"


async def test_pings_are_answered_and_a_correction_replaces_the_words(dental):
    fake = FakeElevenLabs(Reply("One two three."))
    async with calling(fake, dental) as call:
        call.speak()
        await call.hears("One two three.")
        change = {"original_agent_response": "One two three.", "corrected_agent_response": "One..."}
        await fake.send(
            {"type": "agent_response_correction", "agent_response_correction_event": change}
        )
        await call.hears("One...")
    assert (fake.pongs, len(call.lines("agent"))) == ([7], 2)


async def test_a_normal_close_is_the_agent_hanging_up(dental):
    fake = FakeElevenLabs()
    async with calling(fake, dental) as call:
        await fake.socket.close(1000)
        await call.until(lambda: call.of(p.HangUp))


@pytest.mark.parametrize(
    ("frame", "fault"),
    [
        ({"type": "queue_status", "queue_status_event": {"status": "waiting"}}, "account"),
        ({"type": "error", "error_event": {"code": 1011, "error_type": "llm_timeout"}}, "provider"),
        ({"type": "client_error", "error_event": {"code": 1008, "message": SIGNATURE}}, "agent"),
    ],
)
async def test_failures(dental, frame, fault):
    fake = FakeElevenLabs()
    async with calling(fake, dental) as call:
        await fake.send(frame)
        failure = await call.failure()
    assert (failure.fault, SIGNATURE in failure.message) == (fault, False)
