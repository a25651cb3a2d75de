import numpy as np
import pytest
from scipy import signal

from arena.acoustics.detectors.speech import find_speech
from arena.acoustics.frames import Frames
from tests.support.recordings import RATE, babble, noise, speech_rms

WORD = babble(1).samples
LEVEL = speech_rms(WORD)


def silence(seconds):
    return np.zeros(round(seconds * RATE))


def hiss(seconds, db):
    high = signal.butter(4, 3500, "high", fs=RATE, output="sos")
    made = signal.sosfilt(high, noise("white", round(seconds * RATE), seed=9))
    return made / made.std() * LEVEL * 10 ** (db / 20)


def heard(*parts, snr_db=np.inf, seed=0):
    """Where the one stretch of speech lies, in seconds from the first part."""
    mono = np.concatenate([silence(2), *parts, silence(2)])
    mono += noise("white", len(mono), seed) * LEVEL / 10 ** (snr_db / 20)
    ((start, end),) = find_speech(Frames.of(mono, RATE)).stretches
    return start - 2, end - 2


def vowel(seconds):
    phase = 2 * np.pi * 120 * np.arange(round(seconds * RATE)) / RATE
    wave = sum(np.sin(k * phase + k * k) / k for k in range(1, 29))
    return wave / wave.std() * LEVEL


def test_a_word_that_fades_is_followed_to_25_or_30_db_below_the_voice():
    fading = vowel(0.45) * np.logspace(0, -45 / 20, round(0.45 * RATE))
    assert 1.25 <= heard(vowel(1), fading)[1] <= 1.3


def test_the_release_after_a_closure_ends_the_word():
    assert heard(WORD, silence(0.12), hiss(0.01, -25))[1] == pytest.approx(1.13, abs=0.015)


def test_a_later_smack_of_the_lips_is_no_release():
    assert heard(WORD, silence(0.2), hiss(0.01, -25))[1] == pytest.approx(1, abs=0.015)


def test_weak_fricatives_begin_and_end_the_word():
    assert heard(hiss(0.1, -27), vowel(1), hiss(0.15, -30)) == pytest.approx((0, 1.25), abs=0.021)


def test_an_s_beneath_the_noise_still_ends_the_word():
    assert heard(WORD, hiss(0.2, -15), snr_db=10)[1] == pytest.approx(1.2, abs=0.04)


def test_the_ring_of_a_room_is_no_part_of_the_word():
    ring = vowel(0.3) * np.logspace(-18 / 20, -54 / 20, round(0.3 * RATE))
    assert heard(vowel(1), ring)[1] == pytest.approx(1, abs=0.04)


@pytest.mark.parametrize("snr_db", [30, 10])
def test_noise_hardly_lengthens_a_word_that_stops_at_full_voice(snr_db):
    # A chance peak of the noise can prolong any one word.
    edges = [heard(vowel(1), snr_db=snr_db, seed=seed) for seed in range(7)]
    assert np.median(edges, axis=0) == pytest.approx((0, 1), abs=0.021)


@pytest.mark.parametrize("hertz", [220, 440])
def test_a_tone_between_digital_silences_is_speech(hertz):
    tone = 0.2 * np.sin(2 * np.pi * hertz * np.arange(RATE) / RATE)
    assert heard(tone) == pytest.approx((0, 1), abs=0.021)
