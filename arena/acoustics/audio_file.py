"""Measures a user's audio file, or says what is wrong with it."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from arena.acoustics.decoding import AudioError, Sound, open_sound
from arena.acoustics.measure import RATES, measure_blocks
from arena.acoustics.results import Measurements
from arena.acoustics.samples import Floats
from arena.base.problems import InputError

LONGEST_HOURS = 3
_NEEDED = "it needs two, one for the caller and one for the agent"
_SAME_CORRELATION = 0.98  # Lossy coding leaves two copies of one sound slightly different.
_LARGEST_SAMPLE = 100


def measure_file(path: Path, agent_is_left: bool = False) -> tuple[Measurements, list[str]]:
    """Returns the measurements, and any warnings about the file itself."""
    try:
        with open_sound(path) as sound:
            _check_header(sound)
            blocks = _checked_blocks(sound)
            if agent_is_left:
                blocks = (block[:, ::-1] for block in blocks)
            return measure_blocks(blocks, sound.rate), sound.warnings
    except AudioError as error:
        raise InputError.at(path, None, str(error)) from error


def _check_header(sound: Sound) -> None:
    if sound.channels != 2:
        has = "is mono" if sound.channels == 1 else f"has {sound.channels} channels"
        raise AudioError(f"{has}; {_NEEDED}")
    if sound.rate not in RATES:
        limits = f"{RATES[0]:,} to {RATES[-1]:,} Hz"
        raise AudioError(f"is sampled at {sound.rate:,} Hz, outside {limits}")
    _check_length(sound.stated_seconds or 0)


def _check_length(seconds: float) -> None:
    if seconds > LONGEST_HOURS * 3600:
        raise AudioError(f"is longer than the limit of {LONGEST_HOURS} hours")


def _checked_blocks(sound: Sound) -> Iterator[Floats]:
    frames, products = 0, np.zeros((2, 2))
    for block in sound.blocks:
        if not (np.abs(block) <= _LARGEST_SAMPLE).all():
            raise AudioError("holds samples that are not numbers between -1 and 1")
        frames += len(block)
        _check_length(frames / sound.rate)
        changes = np.diff(block, axis=0)  # A shared offset or hum is not a shared voice.
        products += changes.T @ changes
        yield block
    if not frames:
        raise AudioError("holds no audio")
    if abs(products[0, 1]) > _SAME_CORRELATION * np.sqrt(products[0, 0] * products[1, 1]):
        raise AudioError(f"has the same sound in both channels, as mono; {_NEEDED}")
