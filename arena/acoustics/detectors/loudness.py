"""Integrated loudness of one channel, after ITU-R BS.1770."""

import numpy as np
from scipy import signal

from arena.acoustics.samples import Audio, Chunk, Floats, decibels, mean_squares, track

# The standard gives its two filters for this rate only, so audio is resampled to it.
_RATE = 48_000
_K_WEIGHTING = (
    (1.53512485958697, -2.69169618940638, 1.19839281085285, 1, -1.69065929318241, 0.73248077421585),
    (1, -2, 1, 1, -1.99004745483398, 0.99007225036621),
)
_OFFSET_DB = -0.691
_ABSOLUTE_GATE = -70
_RELATIVE_GATE = -10
_STEPS_PER_SECOND = 10
_STEPS_PER_BLOCK = 4
# In digital silence the filters would decay into denormal numbers, which are very slow.
_HISS = np.array([1e-12, -1e-12])


def integrated_lufs(mono: Audio, rate: int) -> float | None:
    """None if the audio is shorter than 0.4 s, or nowhere louder than -70 LUFS."""
    return gated_lufs(track(weighted_power, mono, rate))


def weighted_power(chunk: Chunk) -> Floats:
    samples = chunk.at_rate(_RATE)
    hiss = np.tile(_HISS, len(samples) // 2 + 1)[: len(samples)]
    weighted = signal.sosfilt(_K_WEIGHTING, samples + hiss)
    return mean_squares(weighted, _RATE, _STEPS_PER_SECOND)[chunk.own(_STEPS_PER_SECOND)]


def gated_lufs(power: Floats) -> float | None:
    if len(power) < _STEPS_PER_BLOCK:
        return None
    blocks = np.lib.stride_tricks.sliding_window_view(power, _STEPS_PER_BLOCK).mean(axis=1)
    blocks = blocks[decibels(blocks) + _OFFSET_DB > _ABSOLUTE_GATE]
    if not len(blocks):
        return None
    blocks = blocks[decibels(blocks) > decibels(blocks.mean()) + _RELATIVE_GATE]
    return float(decibels(blocks.mean())) + _OFFSET_DB
