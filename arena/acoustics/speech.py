"""Finds speech: voiced sound above the noise, and the consonants that adjoin it.

Breaths, clicks and room noise have no pitch, so alone they are never speech. Every level is
relative to the channel's own noise or voice.
"""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from arena.acoustics.frames import BAND_EDGES_HZ, VOWEL_BANDS, Frames
from arena.acoustics.noise import evidence, noise_power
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
_QUIETEST_VOICE_DB = -80
_PITCH_BANDS = slice(0, 4)
_VOWEL_OVER_NOISE_DB = 6
_SHORTEST_VOWEL_FRAMES = 4
# How far below the level of the voice a vowel, and any other sound, still counts.
_VOWEL_RANGE_DB, _SOUND_RANGE_DB = 22, 25
_FADE_DB = 10
# An f or th is weak but well heard, so high bands weigh more.
_EMPHASIS = np.where(BAND_EDGES_HZ[:-1] >= 2600, 4, 1).astype(np.float32)
# Noise alone gives less evidence than the first in most frames, and hardly ever the second.
_DOUBTFUL, _CERTAIN = 3, 10
_RING_DB, _RING_FRAMES = 18, 7
_LEAD_FRAMES, _TAIL_FRAMES = 25, 50
_LEAD_COST, _TAIL_COST = 0.3, 0.15
_CUT_OFF_DB = 10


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
    sound = _sound(frames.power, noise, level)
    found = [
        Stretch(
            (first - _reach(sound[:first][::-1][:_LEAD_FRAMES], _LEAD_COST)) / FRAME_RATE,
            (end + _reach(sound[end : end + _TAIL_FRAMES], _TAIL_COST)) / FRAME_RATE,
        )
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
        if before > speech.level_db - _CUT_OFF_DB and after < before - _SOUND_RANGE_DB:
            cut.add(end)
    return cut


def _lasting(voiced: Mask) -> Mask:
    kept: Mask = ndimage.binary_opening(voiced, np.ones(_SHORTEST_VOWEL_FRAMES))
    return kept


def _sound(power: Floats, noise: Floats, level: float) -> Floats:
    """From 0 to 1: how surely a frame holds part of a word, rather than noise or a room's ring."""
    sure = np.clip((evidence(power, noise) - _DOUBTFUL) / (_CERTAIN - _DOUBTFUL), 0, 1)
    excess = decibels(np.maximum(power - noise, 0) @ _EMPHASIS)
    recent = ndimage.maximum_filter1d(excess, _RING_FRAMES, origin=_RING_FRAMES // 2)
    # By degrees, so that a frame that barely passes cannot move an edge far.
    loud = np.clip((excess - level + _SOUND_RANGE_DB) / _FADE_DB, 0, 1)
    return np.asarray(sure * loud * (excess > recent - _RING_DB), np.float32)


def _reach(sound: Floats, cost: float) -> int:
    """How many frames the word goes on.

    Each frame costs something, so a silence is crossed only for enough sound behind it: for the
    release of a t or k, and not for a click of the lips.
    """
    return int(np.argmax(np.cumsum(np.concatenate([[0], sound - cost]))))
