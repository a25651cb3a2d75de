import io

import numpy as np
import pytest
import soundfile
import soxr

from arena.acoustics.measure import measure
from arena.operations.agent_checks.callers import CHECK_FOLDER
from tests.support.recordings import RATE, babble, in_noise, noise, place, plant


def faults(mono, rate=RATE):
    found = measure(np.column_stack([np.zeros_like(mono), mono]), rate).agent.faults
    return [(fault.kind, round(fault.start, 1)) for fault in found]


@pytest.fixture
def voice():
    return place(5, agent=[(0.5, babble(4, 130))])[:, 1]


@pytest.mark.parametrize("seconds", [0.01, 0.06, 0.5])
def test_a_dropout_has_its_time_and_length(voice, seconds):
    plant(voice, "dropout", 2.1, seconds)
    audio = in_noise(np.column_stack([voice, voice]), "white", 50) * (0, 1)
    (fault,) = measure(audio, RATE).agent.faults
    assert fault.kind == "dropout"
    assert (fault.start, fault.end) == pytest.approx((2.1, 2.1 + seconds), abs=0.004)


@pytest.mark.parametrize("rate", [RATE, 48_000])
def test_clicks_are_found_in_speech_and_in_silence(voice, rate):
    plant(voice, "click", 2, 0.2)
    plant(voice, "click", 4.8, 0.2)
    assert faults(soxr.resample(voice, RATE, rate), rate) == [("click", 2), ("click", 4.8)]


def test_a_click_is_found_where_a_word_begins(voice):
    plant(voice, "click", 0.5, 0.5)
    assert faults(voice) == [("click", 0.5)]


@pytest.mark.parametrize(("height", "found"), [(0.1, [("click", 2)]), (0, [])])
def test_a_spike_is_found_beside_a_loud_consonant(voice, height, found):
    voice[round(2.012 * RATE) :][:2400] += 0.08 * noise("white", 2400)
    plant(voice, "click", 2, height)
    assert faults(voice) == found


def test_a_pop_of_many_samples_is_a_click(voice):
    plant(voice, "pop", 2, 0.3)
    assert faults(voice) == [("click", 2)]


def test_a_click_between_two_chunks_counts_once():
    mono = np.zeros(23 * RATE)
    mono[20 * RATE] = 0.5
    assert faults(mono) == [("click", 20)]


@pytest.mark.parametrize("later_gain", [1, 0.3])
def test_clipping_is_found_whatever_the_gain_after_it(voice, later_gain):
    voice[2 * RATE : 3 * RATE] *= 1 + 14 * np.hanning(RATE)
    ((kind, start),) = faults((np.clip(voice, -1, 1) * later_gain * 32767).astype(np.int16))
    assert kind == "clipping"
    assert 2 < start < 2.5


def test_a_recording_that_stops_in_a_word_has_no_fault(voice):
    assert faults(voice[RATE : 3 * RATE] + 0.2) == []


@pytest.mark.parametrize(
    ("rate", "peak", "subtype"),
    [(RATE, 1, "PCM_16"), (96_000, 1, "PCM_16"), (96_000, 0.01, "PCM_16"), (8000, 0.7, "ULAW")],
)
@pytest.mark.parametrize("name", ["question", "interruption"])
def test_clean_synthetic_speech_has_no_faults(name, rate, peak, subtype):
    speech = soxr.resample(*soundfile.read(CHECK_FOLDER / f"{name}.flac"), rate)
    file = io.BytesIO()
    soundfile.write(file, speech * peak / np.abs(speech).max(), rate, subtype, format="WAV")
    file.seek(0)
    assert faults(soundfile.read(file)[0], rate) == []
