"""Finds speech: voiced sound above the noise, and the consonants that adjoin it.

Breaths, clicks and room noise have no pitch, so alone they are never speech. Every level is
relative to the channel's own noise or voice.
"""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from arena.acoustics.frames import BAND_EDGES_HZ, VOWEL_BANDS, Frames
from arena.acoustics.samples import (
    FRAME_RATE,
    Audio,
    Floats,
    Mask,
    Stretch,
    decibels,
    joined,
    runs,
)

_PAUSE_SECONDS = 0.25
_NOISE_FRAMES = 151
_NOISE_SMOOTHING_FRAMES = 9
# Narrow bands fluctuate more, so their minimum lies further below their peaks.
_NOISE_MARGIN = (10 ** ((2.0 + 150 / np.sqrt(np.diff(BAND_EDGES_HZ))) / 10)).astype(np.float32)
_QUIETEST_VOICE_DB = -80
_VOWEL_OVER_NOISE_DB = 9
_VOWEL_RANGE_DB = 22
_SOUND_RANGE_DB = 27
_SHORTEST_VOWEL_FRAMES = 4
_SHORTEST_SOUND_FRAMES = 3
_CLOSURE_FRAMES = 12
_LEAD_FRAMES, _TAIL_FRAMES = 25, 50


@dataclass(frozen=True)
class Speech:
    stretches: list[Stretch]
    level_db: float | None  # Of the stronger vowels.
    voiced: Mask


def speech_stretches(mono: Audio, rate: int) -> list[Stretch]:
    """From first sound to last sound. A pause of 0.25 s or more ends a stretch."""
    return find_speech(Frames.of(mono, rate)).stretches


def find_speech(frames: Frames, leak: Floats | None = None) -> Speech:
    """`leak` is the power, by frame and band, that the other channel may account for."""
    noise = _noise(frames.power)
    if leak is not None:
        noise = noise + leak
    vowel_db = decibels(frames.power[:, VOWEL_BANDS].sum(axis=1))
    voiced = np.isfinite(frames.pitch) & (vowel_db > _QUIETEST_VOICE_DB)
    voiced &= vowel_db > decibels(noise[:, VOWEL_BANDS].sum(axis=1)) + _VOWEL_OVER_NOISE_DB
    if not voiced.any():
        return Speech([], None, voiced)
    level = float(np.percentile(vowel_db[voiced], 75))
    voiced = _lasting(voiced & (vowel_db > level - _VOWEL_RANGE_DB), _SHORTEST_VOWEL_FRAMES)
    clear = np.where(frames.power > noise * _NOISE_MARGIN, frames.power - noise, 0).sum(axis=1)
    sound = _lasting(voiced | (decibels(clear) > level - _SOUND_RANGE_DB), _SHORTEST_SOUND_FRAMES)
    found = [
        Stretch(
            (first - _reach(sound[:first][::-1], _LEAD_FRAMES)) / FRAME_RATE,
            (end + _reach(sound[end:], _TAIL_FRAMES)) / FRAME_RATE,
        )
        for first, end in runs(voiced)
    ]
    return Speech(joined(sorted(found), _PAUSE_SECONDS), level, voiced)


def _noise(power: Floats) -> Floats:
    """The level that each band holds for 1.5 s. It follows a noise gate as it opens and shuts."""
    smooth = ndimage.uniform_filter1d(power, _NOISE_SMOOTHING_FRAMES, axis=0)
    held: Floats = ndimage.grey_opening(np.maximum(smooth, 0), size=(_NOISE_FRAMES, 1))
    return held


def _lasting(mask: Mask, frames: int) -> Mask:
    kept: Mask = ndimage.binary_opening(mask, np.ones(frames))
    return kept


def _reach(sound: Mask, limit: int) -> int:
    """How many frames the sound goes on, across the silent closure of a p, t or k."""
    reached = 0
    for first, end in runs(sound[:limit]):
        if first - reached > _CLOSURE_FRAMES:
            break
        reached = end
    return reached
