"""An agent's gain, from agents.yaml to the caller's ear."""

import asyncio
import json

import numpy as np
import pytest
import soundfile

from arena.acoustics.detectors.loudness import integrated_lufs
from arena.agents import protocol as p
from arena.agents.gain import CEILING, Gain
from arena.agents.link import DirectLink
from arena.base.problems import InputError
from arena.call import conversation
from arena.catalog.settings import agent_entry
from arena.catalog.settings.gains import write_gains
from arena.catalog.yaml_file import read_yaml
from arena.operations.agent_checks.calibration import fit_gain
from arena.operations.agent_checks.callers import CHECK_FOLDER
from arena.operations.agent_checks.check import check_briefing
from tests.support.plugin.scripted_agents import tone
from tests.support.virtual_call import VirtualClock

SPEECH = np.tile(soundfile.read(CHECK_FOLDER / "question.flac", dtype="int16")[0], 3)
AGENTS = """\
agents:
  # The quiet one.
  - name: quiet
    provider: cascade  # Stays.
    settings: {level: 0.1}
  - {name: loud, provider: cascade, gain_db: 3}
  - provider: cascade
    name: mute
    settings: {level: 0}
"""


class Level(p.Settings):
    level: float = 1


class Reader(p.Agent):
    settings_type = Level

    async def converse(self, line):
        line.send(p.Ready())
        line.send(p.AgentAudio("all", (SPEECH * self.settings.level).astype("<i2").tobytes()))
        line.send(p.AudioEnd("all"))


@pytest.fixture
def agents_file(study_folder, monkeypatch):
    monkeypatch.setattr(agent_entry, "load_provider", lambda _: Reader)
    monkeypatch.setattr(conversation, "LoopClock", VirtualClock)
    (path := study_folder / "agents.yaml").write_text(AGENTS)
    return path


def entries(path):
    return agent_entry.parse_agents(read_yaml(path))


def gained(decibels, pcm, size):
    gain = Gain(decibels)
    pieces = [gain.apply(pcm[at : at + size]) for at in range(0, len(pcm), size)]
    return np.frombuffer(b"".join(pieces) + gain.apply(b"", last=True), "<i2")


@pytest.mark.parametrize("decibels", [-6, 6])
def test_a_gain_that_has_room_only_scales(decibels):
    expected = np.rint(np.frombuffer(tone(200, 1), "<i2") * 10 ** (decibels / 20))
    assert np.array_equal(gained(decibels, tone(200, 1), 100), expected)


def test_peaks_stay_under_the_ceiling_however_the_stream_is_cut():
    whole = gained(20, SPEECH.tobytes(), 10**7)
    assert (len(whole), np.abs(whole).max()) == (len(SPEECH), round(CEILING))
    assert np.array_equal(whole, gained(20, SPEECH.tobytes(), 202))


def test_a_tone_pushed_far_over_full_scale_is_not_distorted():
    power = np.abs(np.fft.rfft(gained(20, tone(100, 2), 960)[12_000:36_000])) ** 2
    assert power[100] / power.sum() > 1 - 1e-6


def test_a_loudness_out_of_reach_is_a_problem_and_no_gain():
    found = fit_gain("faint", (SPEECH // 100).tobytes(), -23)
    assert (found.gain_db, "+20 dB" in found.problem) == (None, True)


async def loudness_of(entry):
    link, pcm = DirectLink(entry.build({}), check_briefing()), b""
    while not isinstance(event := await link.receive(), p.HangUp):
        pcm += getattr(event, "pcm", b"")
    return integrated_lufs(np.frombuffer(pcm, "<i2"), p.RELAY_RATE)


@pytest.mark.slow
def test_calibration_makes_agents_equally_loud_and_each_a_new_version(agents_file, arena):
    command = ("agents", "calibrate", "--study", str(agents_file.parent))
    before = entries(agents_file)
    status, output, _ = arena(*command)
    assert (status, "mute: It spoke for 0.0 s" in output) == (1, True)
    assert agents_file.read_text() == AGENTS
    arena(*command, "--write")
    after = entries(agents_file)
    assert [asyncio.run(loudness_of(e)) for e in after[:2]] == pytest.approx([-23, -23], abs=0.1)
    assert [a.hash == b.hash for a, b in zip(before, after, strict=True)] == [False, False, True]
    assert "# The quiet one." in agents_file.read_text() and "# Stays." in agents_file.read_text()
    again = arena(*command, "--write", "--json")[1]["agents"]
    assert [agent["written"] for agent in again] == [False] * 3


def test_gains_are_written_into_any_layout(agents_file):
    as_json = json.dumps(read_yaml(agents_file).data, indent=1).encode()
    for content in (
        AGENTS.replace("\n", "\r\n").encode("utf-8-sig"),
        AGENTS.replace(": ", ":\u00a0").encode("utf-16"),
        as_json,
    ):
        agents_file.write_bytes(content)
        write_gains(agents_file, {"quiet": 4.5, "loud": -2, "mute": 1})
        assert [entry.gain_db for entry in entries(agents_file)] == [4.5, -2, 1]


def test_a_gain_that_two_agents_share_is_left_alone(agents_file):
    shared = AGENTS.replace("gain_db: 3", "gain_db: &same 3") + "    gain_db: *same\n"
    agents_file.write_text(shared)
    with pytest.raises(InputError, match="by hand"):
        write_gains(agents_file, {"loud": -2})
    assert agents_file.read_text() == shared


@pytest.mark.parametrize("gain", ["21", ".nan", "loud"])
def test_a_bad_gain_is_refused_with_its_line(agents_file, gain):
    agents_file.write_text(AGENTS.replace("gain_db: 3", f"gain_db: {gain}"))
    with pytest.raises(InputError, match=r"agents\.yaml, line 6"):
        entries(agents_file)
