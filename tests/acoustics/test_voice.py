import numpy as np
import pytest

from arena.acoustics.detectors.loudness import integrated_lufs
from arena.acoustics.detectors.speech import find_speech
from arena.acoustics.detectors.syllables import speaking_rate
from arena.acoustics.frames import Frames
from arena.acoustics.pitch import median_and_range, pitch_track
from tests.support.recordings import RATE, babble, place


def tone(seconds, dbfs, rate, hertz=997):
    return 10 ** (dbfs / 20) * np.sin(2 * np.pi * hertz * np.arange(seconds * rate) / rate)


@pytest.mark.parametrize("rate", [8000, 11_025, 48_000, 96_000])
def test_a_full_scale_tone_has_the_standards_loudness(rate):
    assert integrated_lufs(tone(3, 0, rate), rate) == pytest.approx(-3.01, abs=0.02)


def test_loudness_weighs_high_tones_up_and_low_tones_down():
    high, low = (integrated_lufs(tone(3, 0, RATE, hertz), RATE) for hertz in (8000, 50))
    assert (high, low) == pytest.approx((0.33, -7.63), abs=0.1)


def test_quiet_parts_are_gated_out_of_loudness():
    parts = [tone(5, -80, 8000), tone(5, -40, 8000), tone(30, -20, 8000), tone(5, -40, 8000)]
    assert integrated_lufs(np.concatenate(parts), 8000) == pytest.approx(-23.01, abs=0.1)
    assert integrated_lufs(parts[0], 8000) is None


@pytest.mark.parametrize("hertz", [80, 120, 220, 380])
def test_pitch_and_its_range(hertz):
    median, semitones = median_and_range(pitch_track(babble(3, hertz).samples, RATE))
    assert median == pytest.approx(hertz, rel=0.02)
    assert semitones == pytest.approx(0.8 * 4, abs=0.3)


def test_stray_high_frames_do_not_widen_the_pitch_range():
    assert median_and_range(np.array([100.0] * 85 + [450.0] * 15)) == (100, 0)


@pytest.mark.parametrize("syllables", [2, 4, 6])
def test_speaking_rate_leaves_out_pauses(syllables):
    clip = babble(3, 150, syllables)
    mono = place(10, [(1, clip), (6, clip)])[:, 0]
    assert speaking_rate(mono, RATE) == pytest.approx(syllables, rel=0.08)
    assert np.allclose(find_speech(Frames.of(mono, RATE)).stretches, [(1, 4), (6, 9)], atol=0.02)
