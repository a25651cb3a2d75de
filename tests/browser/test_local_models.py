import pytest

from arena.call.frames import has_sound
from arena.record.timeline import timeline
from tests.support.browser import Visitor
from tests.support.server import make_study, serving
from tests.support.voices import caller_voice

pytestmark = [pytest.mark.browser, pytest.mark.models]


def test_a_battle_between_the_real_local_agents(browser, tmp_path):
    speech = caller_voice()._synthesise("I would like to book an appointment for a new patient.")
    with serving(make_study(tmp_path / "study", agents=None)) as server:
        visitor = Visitor(browser, server)
        visitor.arrive()
        visitor.hold_call("A", speech, "No")
        visitor.hold_call("B", speech, "No")
        visitor.vote("Both bad")
        calls = server.graded_calls()
        assert {call.agent for call in calls} == {"local-model-led", "local-form-led"}
        assert len(server.votes()) == 1
        for call in calls:
            record = server.record(call)
            speech = [moment for moment in timeline(record) if moment.kind in ("caller", "agent")]
            heard = [moment for moment in speech if moment.kind == "caller"]
            assert "appointment" in " ".join(moment.text for moment in heard).lower()
            assert (speech[0].kind, speech[-1].kind) == ("agent", "agent")
            reply = record.audio()[int(speech[-1].seconds * record.sample_rate) :, 1]
            assert has_sound(reply[: record.sample_rate].tobytes())
            assert call.verdict in ("success", "failure")
