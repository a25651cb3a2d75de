"""Finds speech: voiced sound above the noise, and the consonants that adjoin it.

Breaths, clicks and room noise have no pitch, so alone they are never speech. Every level is
relative to the channel's own noise or voice.
"""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from arena.acoustics.detectors.edges import Edges
from arena.acoustics.detectors.noise import noise_power
from arena.acoustics.frames import VOWEL_BANDS, Frames
from arena.acoustics.samples import FRAME_RATE, Floats, Mask, Stretch, decibels, joined, runs

_PAUSE_SECONDS = 0.25
_QUIETEST_VOICE_DB = -80
_PITCH_BANDS = slice(0, 4)
_VOWEL_OVER_NOISE_DB = 6
_SHORTEST_VOWEL_FRAMES = 4
_VOWEL_RANGE_DB = 22  # How far below the level of the voice a vowel still counts.
_CUT_OFF_DB = 10
_CUT_OFF_FALL_DB = 25


@dataclass(frozen=True)
class Speech:
    stretches: list[Stretch]  # From first sound to last. A pause of 0.25 s or more ends one.
    level_db: float | None  # Of the stronger vowels.
    voiced: Mask


def find_speech(frames: Frames, leak: Floats | None = None) -> Speech:
    """`leak` is the power, by frame and band, that the other channel may account for."""
    noise = noise_power(frames)
    if leak is not None:
        noise = noise + leak
    vowel_db = decibels(frames.power[:, VOWEL_BANDS].sum(axis=1))
    voiced = np.isfinite(frames.pitch) & (vowel_db > _QUIETEST_VOICE_DB)
    low, low_noise = (decibels(p[:, _PITCH_BANDS].sum(axis=1)) for p in (frames.power, noise))
    voiced &= low > low_noise + _VOWEL_OVER_NOISE_DB
    voiced = _lasting(voiced)
    if not voiced.any():
        return Speech([], None, voiced)
    level = float(np.percentile(vowel_db[voiced], 75))
    voiced = _lasting(voiced & (vowel_db > level - _VOWEL_RANGE_DB))
    edges = Edges(frames.power, noise, level)
    found = [
        Stretch(edges.start(first) / FRAME_RATE, edges.end(end) / FRAME_RATE)
        for first, end in runs(voiced)
    ]
    return Speech(joined(sorted(found), _PAUSE_SECONDS), level, voiced)


def cut_off_ends(frames: Frames, speech: Speech) -> set[float]:
    """The ends of the stretches that stop at full voice, as a stopped playback does."""
    if speech.level_db is None:
        return set()
    level = decibels(frames.power.sum(axis=1))
    cut = set()
    for _, end in speech.stretches:
        last = round(end * FRAME_RATE)
        before, after = level[last - 2], level[last : last + 2].min(initial=0)
        if before > speech.level_db - _CUT_OFF_DB and after < before - _CUT_OFF_FALL_DB:
            cut.add(end)
    return cut


def _lasting(voiced: Mask) -> Mask:
    kept: Mask = ndimage.binary_opening(voiced, np.ones(_SHORTEST_VOWEL_FRAMES))
    return kept
