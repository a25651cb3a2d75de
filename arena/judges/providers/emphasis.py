"""Whether a sentence's most prominent moment falls on a given word.

No recogniser is used. The word's place in time is estimated from its place in the text, which
holds for one fluent sentence and no further.
"""

import re

import numpy as np
from scipy import ndimage

from arena.acoustics.detectors.speech import find_speech
from arena.acoustics.frames import VOWEL_BANDS, Frames
from arena.acoustics.samples import decibels, frames_in
from arena.judges.protocol import RATE, Clip

_WORD = re.compile(r"[\w'\u2019]+")
_MAX_WORDS = 30
_VOWEL_FRAMES = 9
_DB_PER_SEMITONE = 1.0
# As a share of the sentence.
_SLACK = 0.08


def is_stressed(word: str, clip: Clip) -> bool | None:
    """None if it cannot be told."""
    place = _place(word, clip.text)
    peak = _peak(clip) if place else None
    if place is None or peak is None:
        return None
    return place[0] - _SLACK <= peak <= place[1] + _SLACK


def _place(word: str, text: str) -> tuple[float, float] | None:
    """Where the word begins and ends, as shares of the sentence's letters."""
    words, word = _WORD.findall(text.casefold()), word.casefold()
    if words.count(word) != 1 or not 1 < len(words) <= _MAX_WORDS or not word.isascii():
        return None
    before, letters = len("".join(words[: words.index(word)])), len("".join(words))
    return before / letters, (before + len(word)) / letters


def _peak(clip: Clip) -> float | None:
    """The share of the speech that has passed when level and pitch together stand out most."""
    frames = Frames.of(clip.voice, RATE)
    speech = find_speech(frames)
    spoken = frames_in(speech.stretches, len(frames.pitch))
    voiced = speech.voiced[spoken]
    if voiced.sum() < _VOWEL_FRAMES:
        return None
    times = np.arange(len(voiced))
    level = decibels(frames.power[spoken, VOWEL_BANDS].sum(axis=1))[voiced]
    strength = level + _DB_PER_SEMITONE * 12 * np.log2(frames.pitch[spoken][voiced])
    # Both sink over a sentence, which would make its first word look stressed. An early stress
    # steepens the fitted line too, so only half of its slope is taken away.
    line = np.polyval(np.polyfit(times[voiced], strength, 1), times[voiced])
    trend = (line + strength.mean()) / 2
    prominence = np.zeros(len(times))
    prominence[voiced] = np.maximum(strength - trend, 0)
    return float(ndimage.uniform_filter1d(prominence, _VOWEL_FRAMES).argmax() / len(times))
