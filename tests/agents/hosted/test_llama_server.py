import pytest

from arena.agents import protocol as p
from arena.agents.cascade.agent import Cascade
from arena.catalog.study import load_study
from tests.support.providers.harness import Harness
from tests.support.voices import caller_voice

pytestmark = pytest.mark.models


async def test_a_spoken_tool_round_through_llama_cpps_own_http_server(
    study_folder, dental, monkeypatch
):
    from arena.models.local.llama import model_file, start_server

    entry = load_study(study_folder).agents[0]
    local = entry.build({}).settings.llm
    server = start_server(model_file(local, None, lambda *_: None), "the-key")
    llm = {"use": "openai", "base_url": f"{server.listening_address}/v1", "model": "granite"}
    llm |= {"api_key_env": "KEY", "options": {"temperature": 0}}
    settings = Cascade.settings_type(
        **entry.settings | {"llm": llm, "dialogue": "model_led", "guard": True}
    )
    agent = Cascade(settings, {"KEY": "the-key"})
    await agent.prepare([], lambda *_: None)
    # Without Piper's random variation, the recogniser gets the same question in every run.
    monkeypatch.setattr(caller_voice()._config, "noise_scale", 0)
    monkeypatch.setattr(caller_voice()._config, "noise_w_scale", 0)
    question = await caller_voice().speak("Do you have anything open on Thursday?")

    call = Harness(agent, dental, patience=120)
    await call.greeted()
    call.link.send(p.CallerAudio(question + bytes(96_000)))
    await call.until(lambda: call.outcomes and len(call.of(p.AudioEnd)) == 2)
    await call.link.close()
    print(call.lines("caller"), call.lines("agent"))
    assert call.outcomes[0].result["open_times"] == ["09:00", "15:30", "16:30"]
    assert len(call.lines("agent")) == 2
    assert any(usage.amounts.get("text_input_tokens", 0) > 300 for usage in call.of(p.Usage))
