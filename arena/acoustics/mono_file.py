"""Reads a short audio file whole, as one channel."""

from pathlib import Path

import numpy as np
import soxr

from arena.acoustics.decoding import AudioError, open_sound
from arena.acoustics.samples import Floats

# Bounds the memory for a small file that claims a high rate and many channels.
_MAX_SAMPLES_A_SECOND = 48_000 * 2


def read_mono(path: Path, rate: int, max_seconds: int) -> Floats:
    """Raises AudioError if the file is unreadable, empty or too long."""
    parts, frames = [], 0
    with open_sound(path) as sound:
        most = max_seconds * min(sound.rate, _MAX_SAMPLES_A_SECOND // sound.channels)
        for block in sound.blocks:
            frames += len(block)
            if frames > most:
                raise AudioError(f"holds more than the limit: {max_seconds} s of 48 kHz stereo")
            parts.append(block.mean(axis=1))
    if not frames or not all(np.isfinite(part).all() for part in parts):
        raise AudioError("holds no audio, or samples that are not numbers")
    return np.asarray(soxr.resample(np.concatenate(parts), sound.rate, rate), np.float32)
