"""Measures a user's audio file, or says what is wrong with it."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import av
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
_OGG_DAMAGE = re.compile(r"^Ogg ?: .*(lacks an end-of-stream|reports a hole)", re.MULTILINE)
_STREAMED_BYTES = 0x7FFF0000  # Programs that write to a pipe put a size from here up in the header.
_UNKNOWN_FRAMES = 2**62


class _Stream(soundfile.SoundFile):  # type: ignore[misc]
    def seekable(self) -> bool:
        """Else soundfile seeks after every read, which fails in a FLAC of unknown length."""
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
                blocks = (_decoded_mp3 if sound.format == "MP3" else _decoded)(path, sound)
                return measure_blocks(_checked(path, blocks, sound.samplerate), sound.samplerate)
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
    if sound.frames < _UNKNOWN_FRAMES and sound.format != "MP3":
        _check_length(path, sound.frames / sound.samplerate)
    short = _SHORT_DATA.search(sound.extra_info)
    if short and int(short[2]) < int(short[1]) < _STREAMED_BYTES:
        raise _damaged(path, sound.frames / sound.samplerate)


def _check_length(path: Path, seconds: float) -> None:
    if seconds > LONGEST_HOURS * 3600:
        raise InputError.at(path, None, f"is longer than the limit of {LONGEST_HOURS} hours")


def _damaged(path: Path, seconds: float) -> InputError:
    cause = f"is cut short or damaged ({seconds:.1f} s were read)"
    return InputError.at(path, None, f"{cause}; to measure what is left, save it anew in an editor")


def _decoded(path: Path, sound: _Stream) -> Iterator[Floats]:
    frames = 0
    try:
        while len(block := sound.read(_BLOCK_SECONDS * sound.samplerate, "float32")):
            frames += len(block)
            yield block
    except soundfile.LibsndfileError as error:
        raise _damaged(path, frames / sound.samplerate) from error
    if frames < sound.frames < _UNKNOWN_FRAMES or _OGG_DAMAGE.search(sound.extra_info):
        raise _damaged(path, frames / sound.samplerate)


def _decoded_mp3(path: Path, sound: _Stream) -> Iterator[Floats]:
    """libsndfile guesses the length of an MP3 that has no length tag, and stops at its guess."""
    rate, frames = sound.samplerate, 0
    blocks = av.AudioResampler("fltp", "stereo", rate, frame_size=_BLOCK_SECONDS * rate)
    try:
        with path.open("rb") as file, av.open(file, "r", "mp3", metadata_errors="ignore") as mp3:
            stream = mp3.streams.audio[0]
            is_tagged = bool(stream.start_time)  # The same tag gives the encoder's delay.
            for frame in chain(mp3.decode(stream), [None]):
                for block in blocks.resample(frame):
                    frames += block.samples
                    yield np.asarray(block.to_ndarray().T, np.float32)
    except (av.FFmpegError, ValueError) as error:
        raise _damaged(path, frames / rate) from error
    if is_tagged and frames + rate // 4 < sound.frames:
        raise _damaged(path, frames / rate)


def _checked(path: Path, blocks: Iterator[Floats], rate: int) -> Iterator[Floats]:
    frames, products = 0, np.zeros((2, 2))
    for block in blocks:
        if not (np.abs(block) <= _LARGEST_SAMPLE).all():
            raise InputError.at(path, None, "holds samples that are not numbers between -1 and 1")
        frames += len(block)
        _check_length(path, frames / rate)
        changes = np.diff(block, axis=0)  # A shared offset or hum is not a shared voice.
        products += changes.T @ changes
        yield block
    if not frames:
        raise InputError.at(path, None, "holds no audio, or its recorder never finished the header")
    if abs(products[0, 1]) > _SAME_CORRELATION * np.sqrt(products[0, 0] * products[1, 1]):
        raise InputError.at(path, None, f"has the same sound in both channels, as mono; {_NEEDED}")
