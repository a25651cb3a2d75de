"""The main job on real input: recorded people, Chromium, and the real local agents."""

import csv
import re

import numpy as np
import pytest
import soundfile
import soxr
from playwright.sync_api import expect
from scipy.signal import correlate

from arena.agents.protocol import RELAY_RATE
from arena.call.frames import has_sound
from arena.record.timeline import timeline
from tests.support.browser import Visitor
from tests.support.server import make_study, serving, wait_for
from tests.support.voices import caller_voice

pytestmark = [pytest.mark.browser, pytest.mark.models]

REQUEST = "I would like to book an appointment for a new patient. My name is Maria Lopez."
PHONE = "4155550134"  # On the card.
SPEAKERS = {"A": "jackson", "B": "lucas"}


def dictated(folder, speaker):
    """One recording for each digit, and another take where a digit comes again."""
    digits = []
    for place, digit in enumerate(PHONE):
        take = PHONE[:place].count(digit)
        sound, rate = soundfile.read(folder / f"{digit}_{speaker}_{take}.flac", dtype="int16")
        digits += [soxr.resample(sound, rate, RELAY_RATE), np.zeros(RELAY_RATE // 10, "int16")]
    return np.concatenate(digits)


def likeness(recorded, played):
    """How well the loudness follows that of `played`, where it fits best. A codec keeps that."""
    size = RELAY_RATE // 20
    long, short = (
        sound[: len(sound) // size * size].reshape(-1, size).std(axis=1)
        for sound in (recorded, played)
    )
    start = correlate(long, short - short.mean(), "valid").argmax()
    return np.corrcoef(long[start : start + len(short)], short)[0, 1]


def turns(record):
    return [moment for moment in timeline(record) if moment.kind in ("caller", "agent")]


def say_and_hear_the_reply(visitor, pcm):
    """Goes by the record, since a busy machine puts long pauses into an agent's speech."""

    def is_answered():
        last = turns(visitor.server.record(call))[-1]
        return last.kind == "agent" and last.seconds > said_until

    call = visitor.server.calls()[-1]
    visitor.say(pcm)
    visitor.forget_heard()
    said_until = visitor.server.record(call).seconds()
    wait_for(is_answered, 180)
    visitor.hears(60)


def test_a_battle_between_the_real_local_agents(browser, tmp_path, reference_data, arena):
    request = caller_voice()._synthesise(REQUEST)
    numbers = [dictated(reference_data / "spoken-digits", name) for name in SPEAKERS.values()]
    settings = {"reveal_agents": True, "time_limit_seconds": 600}
    with serving(make_study(tmp_path / "study", agents=None, **settings)) as server:
        visitor = Visitor(browser, server)
        visitor.arrive()
        for side, number in zip(SPEAKERS, numbers, strict=True):
            visitor.start_call(side)
            visitor.hears(60)
            say_and_hear_the_reply(visitor, request)
            say_and_hear_the_reply(visitor, number.tobytes())
            visitor.press("Hang up")
            visitor.reaches("question")
            visitor.press("No")
        visitor.vote("Both bad")
        calls = server.graded_calls()
        for call in calls:
            expect(visitor.page.get_by_text(call.agent, exact=True)).to_be_visible()
        assert visitor.errors == []

    assert {call.agent for call in calls} == {"local-model-led", "local-form-led"}
    for call, number in zip(calls, numbers, strict=True):
        record = server.record(call)
        spoken = turns(record)
        heard = " ".join(turn.text for turn in spoken if turn.kind == "caller").lower()
        assert "appointment" in heard
        # How well the agents hear is not tested, only that they were given the number.
        assert re.search(r"\d|\b(zero|one|three|four|five)\b", heard)
        assert likeness(record.audio()[:, 0], number) > 0.6  # The other speaker gets about 0.4.
        assert (spoken[0].kind, spoken[-1].kind) == ("agent", "agent")
        reply = record.audio()[int(spoken[-1].seconds * record.sample_rate) :, 1]
        assert has_sound(reply[: record.sample_rate].tobytes())
        # No day was named, so no booking can be right.
        assert (call.ending, call.verdict) == ("hung_up", "failure")

    assert arena("export", "study", "--out", "export", "--format", "csv", "--records")[0] == 0
    assert arena("report", "study", "--out", "report", "--json")[1]["votes"] == 1
    report = (tmp_path / "report/report.html").read_text()
    tables = {
        name: list(csv.DictReader((tmp_path / f"export/{name}.csv").open(encoding="utf-8-sig")))
        for name in ("votes", "calls")
    }
    [vote] = tables["votes"]
    assert [vote["model_a"], vote["model_b"]] == [call.agent for call in calls]
    assert vote["winner"] == "tie (bothbad)"
    assert [row["verdict"] for row in tables["calls"]] == ["failure", "failure"]
    for call in calls:
        assert call.agent in report
        exported, _ = soundfile.read(
            tmp_path / f"export/records/{call.id}/audio.flac", dtype="int16"
        )
        assert np.array_equal(exported, server.record(call).audio())
