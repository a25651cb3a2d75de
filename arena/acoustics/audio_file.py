"""Measures a user's audio file, or says what is wrong with it."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile

from arena.acoustics.measure import RATES, measure_blocks
from arena.acoustics.results import Measurements
from arena.acoustics.samples import Floats
from arena.problems import InputError

LONGEST_HOURS = 3
_BLOCK_SECONDS = 5
_NEEDED = "it needs two, with the caller on the left and the agent on the right"
_SAME_CORRELATION = 0.98  # Lossy coding leaves two copies of one sound slightly different.
_LARGEST_SAMPLE = 100
# libsndfile reads what is left of a WAV or Ogg file, and only notes the damage in its log.
_SHORT_DATA = re.compile(r"^\s*(?:data|SSND) : (\d+) \(should be (\d+)\)", re.MULTILINE)
_OGG_DAMAGE = re.compile(r"lacks an end-of-stream|ended unexpectedly|hole|junk", re.IGNORECASE)
_STREAMED_BYTES = 0x7FFF0000  # Programs that write to a pipe put a size from here up in the header.
_UNKNOWN_FRAMES = 2**62


class _Stream(soundfile.SoundFile):  # type: ignore[misc]
    def seekable(self) -> bool:
        """Else soundfile seeks after every read, and each seek in an MP3 leaves a dropout."""
        return False


def measure_file(path: Path) -> Measurements:
    try:
        with path.open("rb", buffering=0) as file:
            if not file.seekable():
                raise InputError.at(path, None, "is a pipe; save the recording to a file first")
            if not path.stat().st_size:
                raise InputError.at(path, None, "is empty")
            # Without its name, so that the content alone decides the format.
            nameless = open(file.fileno(), "rb", closefd=False)  # noqa: SIM115
            with nameless, _Stream(nameless) as sound:
                _check_header(path, sound)
                return measure_blocks(_blocks(path, sound), sound.samplerate)
    except OSError as error:
        raise InputError.at(path, None, f"cannot be read: {error.strerror}") from error
    except soundfile.LibsndfileError as error:
        cause = f"is not a WAV, FLAC, MP3 or Ogg file, or is damaged ({error.error_string})"
        raise InputError.at(path, None, cause) from error


def _check_header(path: Path, sound: _Stream) -> None:
    if sound.channels != 2:
        has = "is mono" if sound.channels == 1 else f"has {sound.channels} channels"
        raise InputError.at(path, None, f"{has}; {_NEEDED}")
    if sound.samplerate not in RATES:
        limits = f"{RATES[0]:,} to {RATES[-1]:,} Hz"
        raise InputError.at(path, None, f"is sampled at {sound.samplerate:,} Hz, outside {limits}")
    if sound.frames < _UNKNOWN_FRAMES:
        _check_length(path, sound.frames / sound.samplerate)
    short = _SHORT_DATA.search(sound.extra_info)
    if short and int(short[2]) < int(short[1]) < _STREAMED_BYTES:
        raise _damaged(path, sound.frames / sound.samplerate)


def _check_length(path: Path, seconds: float) -> None:
    if seconds > LONGEST_HOURS * 3600:
        raise InputError.at(path, None, f"is longer than the limit of {LONGEST_HOURS} hours")


def _damaged(path: Path, seconds: float) -> InputError:
    cause = f"is cut short or damaged: only {seconds:.1f} s of it can be read"
    return InputError.at(path, None, f"{cause}. Save it again in an audio editor to measure those")


def _blocks(path: Path, sound: _Stream) -> Iterator[Floats]:
    rate, frames, products = sound.samplerate, 0, np.zeros((2, 2))
    while True:
        try:
            block = sound.read(_BLOCK_SECONDS * rate, "float32")
        except soundfile.LibsndfileError as error:
            raise _damaged(path, max(frames, sound.tell()) / rate) from error
        if not len(block):
            break
        if not (np.abs(block) <= _LARGEST_SAMPLE).all():
            raise InputError.at(path, None, "holds samples that are not numbers between -1 and 1")
        frames += len(block)
        _check_length(path, frames / rate)
        changes = np.diff(block, axis=0)  # A shared offset or hum is not a shared voice.
        products += changes.T @ changes
        yield block
    if _is_incomplete(sound, frames):
        raise _damaged(path, frames / rate)
    if not frames:
        raise InputError.at(path, None, "holds no audio")
    if abs(products[0, 1]) > _SAME_CORRELATION * np.sqrt(products[0, 0] * products[1, 1]):
        raise InputError.at(path, None, f"has the same sound in both channels, as mono; {_NEEDED}")


def _is_incomplete(sound: _Stream, frames: int) -> bool:
    if sound.format == "OGG" and _OGG_DAMAGE.search(sound.extra_info):
        return True
    # An MP3 without a length tag has only an estimated length.
    slack = max(sound.samplerate // 4, sound.frames // 100) if sound.format == "MP3" else 0
    return bool(frames + slack < sound.frames < _UNKNOWN_FRAMES)
