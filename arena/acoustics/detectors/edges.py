"""How far a word reaches before and after its voiced part."""

import numpy as np
from scipy import ndimage

from arena.acoustics.detectors.noise import evidence, excess, hiss_evidence
from arena.acoustics.frames import BAND_EDGES_HZ, HISS_BANDS, VOWEL_BANDS
from arena.acoustics.samples import Floats, Mask, decibels

# How far below the level of the voice a sound still counts. Words fade slower than they begin.
_LEAD_RANGE_DB = 25
_TAIL_RANGE_DB = 30
_RELEASE_RANGE_DB = 32
_FADE_DB = 5
# An f or th is weak but well heard, so high bands weigh more.
_EMPHASIS = np.where(BAND_EDGES_HZ[:-1] >= BAND_EDGES_HZ[HISS_BANDS][0], 4, 1).astype(np.float32)
# Noise alone gives less evidence than the first in most frames, and hardly ever the second.
_DOUBTFUL = 3
_CERTAIN = 10
_LEAD_FRAMES = 25
_TAIL_FRAMES = 50
_LEAD_COST = 0.2
_TAIL_COST = 0.15
_RING_DB = 15
_RING_DB_PER_FRAME = 0.5
_CLOSURE_FRAMES = 15
_RELEASE_RISE = 10
_RELEASE_EVIDENCE = 15
_HIDDEN_DB_PER_FRAME = 10
_MOST_HIDDEN_DB = 20
_SILENT = np.float32(1e-14)


class Edges:
    """Takes power and noise by frame and band, and the level of the voice."""

    def __init__(self, power: Floats, noise: Floats, level_db: float) -> None:
        found = evidence(power, noise)
        sure = _ramp(np.maximum(found, hiss_evidence(power, noise)), _DOUBTFUL, _CERTAIN)
        added = excess(power, noise)
        self._sound_db = decibels(added @ _EMPHASIS) - level_db
        self._noise_db = decibels(noise[:, VOWEL_BANDS].sum(axis=1)) - level_db
        direct_db = decibels(_without_ring(added) @ _EMPHASIS) - level_db
        self._lead = sure * _ramp(self._sound_db + _LEAD_RANGE_DB, 0, _FADE_DB)
        self._tail = sure * _ramp(direct_db + _TAIL_RANGE_DB, 0, _FADE_DB)
        self._release = _bursts(power) & (found > _RELEASE_EVIDENCE)
        self._release &= self._sound_db > -_RELEASE_RANGE_DB

    def start(self, first_voiced: int) -> int:
        return first_voiced - _reach(self._lead[:first_voiced][::-1][:_LEAD_FRAMES], _LEAD_COST)

    def end(self, after_voiced: int) -> int:
        limit = after_voiced + _TAIL_FRAMES
        end = after_voiced + _reach(self._tail[after_voiced:limit], _TAIL_COST)
        # The silence before the release of a final p, t or k belongs to the word.
        releases = np.flatnonzero(self._release[end : end + _CLOSURE_FRAMES])
        if len(releases):
            end += int(releases[0]) + 1
            end += _reach(self._tail[end:limit], _TAIL_COST)
        return min(end + self._hidden_frames(end), len(self._tail))

    def _hidden_frames(self, end: int) -> int:
        """A word that fades into noise goes on beneath it. One that stops high above does not."""
        noise_db = self._noise_db[end - 1]
        hidden_db = min(max(noise_db + _TAIL_RANGE_DB, 0), _MOST_HIDDEN_DB)
        faded = min(max(1 - (self._sound_db[end - 3] - noise_db) / _TAIL_RANGE_DB, 0), 1)
        return round(float(faded * hidden_db / _HIDDEN_DB_PER_FRAME))


def _ramp(values: Floats, low: float, high: float) -> Floats:
    """From 0 to 1 by degrees, so that a frame that barely passes cannot move an edge far."""
    return np.asarray(np.clip((values - low) / (high - low), 0, 1), np.float32)


def _without_ring(power: Floats) -> Floats:
    """A room rings in the bands that were loud, so a weak f after a strong vowel is kept."""
    decay = _RING_DB_PER_FRAME * np.arange(len(power))
    direct = np.empty_like(power)
    for band, own in enumerate(power.T):
        ring_db = np.maximum.accumulate(decibels(own) + decay) - decay - _RING_DB
        direct[:, band] = np.maximum(own - 10 ** (ring_db / 10), 0)
    return direct


def _bursts(power: Floats) -> Mask:
    """Frames far stronger than those 20 and 30 ms earlier, whose windows they do not overlap."""
    bands = power[:, 1:]
    earlier = ndimage.correlate1d(bands, [0.5, 0.5, 0, 0, 0, 0, 0], axis=0)
    return np.asarray((bands / (earlier + _SILENT)).mean(axis=1) > _RELEASE_RISE)


def _reach(sound: Floats, cost: float) -> int:
    """How many frames the word goes on.

    Each frame costs something, so a silence is crossed only for enough sound behind it, and not
    for a click of the lips.
    """
    return int(np.argmax(np.cumsum(np.concatenate([[0], sound - cost]))))
