"""Cuts one channel into stretches of sound, each short enough to transcribe."""

from collections.abc import Iterator

import numpy as np
import soxr
from numpy.typing import NDArray

_FRAME_SECONDS = 0.02
SOUND_LEVEL = 32768 * 10 ** (-45 / 20)
_SHORTEST_SECONDS = 0.1
_PAUSE_SECONDS = 1.0
_MARGIN_SECONDS = 0.2
_LONGEST_SECONDS = 25  # Whisper hears 30 s at once.


def stretches(channel: NDArray[np.int16], rate: int) -> list[tuple[float, float]]:
    """Starts and ends in seconds. A short pause does not end one, and a click is none."""
    size = int(rate * _FRAME_SECONDS)
    frames = channel[: len(channel) // size * size].reshape(-1, size).astype(np.float32)
    found: list[tuple[float, float]] = []
    for index in np.flatnonzero((frames**2).mean(axis=1) > SOUND_LEVEL**2):
        start, end = float(index * _FRAME_SECONDS), float((index + 1) * _FRAME_SECONDS)
        if (
            found
            and start - found[-1][1] < _PAUSE_SECONDS
            and end - found[-1][0] < _LONGEST_SECONDS
        ):
            start = found.pop()[0]
        found.append((start, end))
    return [(start, end) for start, end in found if end - start >= _SHORTEST_SECONDS]


def utterances(
    channel: NDArray[np.int16], rate: int, wanted_rate: int
) -> Iterator[tuple[float, NDArray[np.float32]]]:
    """Each stretch's start, and its sound as a transcriber takes it."""
    for start, end in stretches(channel, rate):
        first, last = max(start - _MARGIN_SECONDS, 0), end + _MARGIN_SECONDS
        sound = channel[int(first * rate) : int(last * rate)].astype(np.float32) / 32768
        yield start, soxr.resample(sound, rate, wanted_rate)
