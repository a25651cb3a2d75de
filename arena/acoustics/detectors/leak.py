"""Finds one channel's voice in the other channel: a loudspeaker's echo, or crosstalk."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage, signal

from arena.acoustics.detectors.speech import Speech
from arena.acoustics.frames import VOWEL_BANDS, Frames
from arena.acoustics.samples import FRAME_RATE, Floats, decibels, frames_in

_LONGEST_DELAY_FRAMES = 80
_FEWEST_FRAMES = 80
_TREND_FRAMES = 31
_CORRELATION = 0.3
_CHANCE = 6  # Over the root of the frames: what unrelated voices reach at their best delay.
_SAME_MOMENT_FRAMES = 2
_AS_LOUD_DB = -3
_ABSENT_DB = 30
_ABSENT_SHARE = 0.15
_FLOOR_PERCENTILE = 10
_ABOVE_FLOOR_DB = 3
_TRACELESS_SHARE = 1 / 3
_HEADROOM = 2.0
_DECAY_PER_FRAME = 10 ** (-1.2 / 10)  # A room that rings for half a second.


@dataclass(frozen=True)
class Leak:
    seconds: float
    gain_db: float
    power: Floats  # By frame and band, at most.


def find_leak(source: Frames, speech: Speech, into: Frames) -> Leak | None:
    """There is one if the level of `into` follows the source's syllables at a fixed delay."""
    count = len(source.power)
    speaking = frames_in(speech.stretches, count)
    if speaking.sum() < _FEWEST_FRAMES:
        return None
    sent, heard = (decibels(f.power[:, VOWEL_BANDS].sum(axis=1)) for f in (source, into))
    ours, theirs = _ripple(sent) * speaking, _ripple(heard)
    scale = np.square(ours).sum() * _at_delays(np.square(theirs), speaking.astype(np.float32))
    correlation = _at_delays(theirs, ours) / np.sqrt(np.maximum(scale, 1))
    delay = int(np.argmax(correlation))
    if correlation[delay] < max(_CORRELATION, _CHANCE / np.sqrt(speaking.sum())):
        return None
    frames = np.flatnonzero(speech.voiced[: count - delay])
    if not len(frames):
        return None
    loudest = frames[sent[frames] >= np.percentile(sent[frames], 70)]
    floor = np.percentile(heard, _FLOOR_PERCENTILE)
    if np.mean(heard[loudest + delay] < floor + _ABOVE_FLOOR_DB) > _TRACELESS_SHARE:
        return None  # Many loud vowels leave no trace, so the others matched by chance.
    gains = heard[frames + delay] - sent[frames]
    gain_db = float(np.median(gains))
    if delay < _SAME_MOMENT_FRAMES and gain_db > _AS_LOUD_DB:
        return None  # Without a delay, only the level tells the source from its copy.
    if gain_db > _AS_LOUD_DB and np.mean(gains < gain_db - _ABSENT_DB) > _ABSENT_SHARE:
        return None  # A copy this loud would always be there. These are two who talk at once.
    expected = np.zeros_like(source.power)
    for band, power in enumerate(source.power.T):
        strong = frames[power[frames] >= np.percentile(power[frames], 70)]
        gain = np.median(into.power[strong + delay, band] / (power[strong] + 1e-14))
        ringing = signal.lfilter([1], [1, -_DECAY_PER_FRAME], power + 1e-20) / 2
        widened = ndimage.maximum_filter1d(np.maximum(power, ringing), 3)
        expected[delay:, band] = _HEADROOM * gain * widened[: count - delay]
    return Leak(delay / FRAME_RATE, gain_db, expected)


def _ripple(level: Floats) -> Floats:
    """The rise and fall of syllables, with so little weight on edges that silence is no match."""
    ripple: Floats = np.clip(level - ndimage.uniform_filter1d(level, _TREND_FRAMES), -6, 6)
    return ripple


def _at_delays(later: Floats, earlier: Floats) -> Floats:
    padded = np.pad(later, (0, _LONGEST_DELAY_FRAMES))
    return np.correlate(padded, earlier, "valid")
