"""Syllable nuclei: voiced peaks of intensity between dips (after de Jong and Wempe, 2009)."""

import warnings

import numpy as np
from scipy import ndimage, signal

from arena.acoustics.detectors.speech import Speech, find_speech
from arena.acoustics.frames import Frames
from arena.acoustics.samples import FRAME_RATE, Audio, decibels, frames_in

_FORMANT_BANDS = slice(1, 7)
_SMOOTHING_FRAMES = 1.5
_DIP_DB = 2.0
_RANGE_DB = 25
_CLOSEST_FRAMES = 8
_CONTEXT_FRAMES = 101


def speaking_rate(mono: Audio, rate: int) -> float | None:
    """Syllables a second, with pauses left out. None without speech."""
    frames = Frames.of(mono, rate)
    speech = find_speech(frames)
    seconds = sum(stretch.seconds for stretch in speech.stretches)
    return len(nuclei(frames, speech)) / seconds if seconds else None


def nuclei(frames: Frames, speech: Speech) -> list[float]:
    if speech.level_db is None:
        return []
    power = frames.power[:, _FORMANT_BANDS].sum(axis=1)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "some peaks have a prominence of 0")  # A steady tone.
        peaks, _ = signal.find_peaks(
            decibels(ndimage.gaussian_filter1d(power, _SMOOTHING_FRAMES)),
            height=speech.level_db - _RANGE_DB,
            distance=_CLOSEST_FRAMES,
            prominence=_DIP_DB,
            wlen=_CONTEXT_FRAMES,
        )
    near_voice = ndimage.binary_dilation(np.isfinite(frames.pitch), iterations=2)
    counted = near_voice & frames_in(speech.stretches, len(power))
    return [(int(peak) + 0.5) / FRAME_RATE for peak in peaks if counted[peak]]
