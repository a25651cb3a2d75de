"""Decodes a user's audio file block by block, and notices when it is damaged."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import av
import numpy as np
import soundfile

from arena.acoustics.samples import Floats
from arena.acoustics.wav_header import WithTrueLength, WrongLength, wrong_length

# Over all channels, so that no header can ask for much memory.
_BLOCK_SAMPLES = 480_000
# libsndfile reads what is left of a file, and only notes the damage in its log.
_SHORT_DATA = re.compile(r"^\s*(?:data|SSND) : (\d+) \(should be (\d+)\)", re.MULTILINE)
_OGG_DAMAGE = re.compile(r"^Ogg ?: .*(lacks an end-of-stream|reports a hole)", re.MULTILINE)
_STREAMED_BYTES = 0x7FFF0000  # Programs that write to a pipe put a size from here up in the header.
_UNKNOWN_FRAMES = 2**62


class AudioError(ValueError):
    """Its message is a cause, worded to follow the file's name."""


@dataclass(frozen=True)
class Sound:
    """Each block is frames by channels. `stated_seconds` is None if the header does not say."""

    rate: int
    channels: int
    stated_seconds: float | None
    blocks: Iterator[Floats]
    warnings: list[str]


class _Stream(soundfile.SoundFile):  # type: ignore[misc]
    def seekable(self) -> bool:
        """Else soundfile seeks after every read, which fails in a FLAC of unknown length."""
        return False


@contextmanager
def open_sound(path: Path) -> Iterator[Sound]:
    """Opens WAV, FLAC, MP3 or Ogg. Opening it and reading its blocks raise AudioError."""
    try:
        with path.open("rb", buffering=0) as file:
            if not file.seekable():
                raise AudioError("is a pipe; save the recording to a file first")
            if not path.stat().st_size:
                raise AudioError("is empty")
            wrong = wrong_length(file)
            # It has no name, so the content alone decides the format.
            with WithTrueLength(file.fileno(), wrong) as nameless, _Stream(nameless) as stream:
                rate, is_mp3 = stream.samplerate, stream.format == "MP3"
                if wrong and wrong.is_cut_short:
                    raise _damaged(stream.frames / rate)
                is_stated = stream.frames < _UNKNOWN_FRAMES and not is_mp3
                blocks = _mp3_blocks(path, stream) if is_mp3 else _blocks(stream)
                seconds = stream.frames / rate if is_stated else None
                yield Sound(rate, stream.channels, seconds, blocks, _warnings(wrong, stream))
    except OSError as error:
        raise AudioError(f"cannot be read: {error.strerror}") from error
    except soundfile.LibsndfileError as error:
        cause = f"is not a WAV, FLAC, MP3 or Ogg file, or is damaged ({error.error_string})"
        raise AudioError(cause) from error


def _warnings(wrong: WrongLength | None, stream: _Stream) -> list[str]:
    if wrong is None or wrong.is_placeholder or not wrong.actual:
        return []
    seconds = stream.frames / stream.samplerate
    return [
        f"The header states {seconds * wrong.stated / wrong.actual:.1f} s, but the file holds "
        f"{seconds:.1f} s, and all of that was read. The recorder may have been stopped abruptly."
    ]


def _damaged(seconds: float) -> AudioError:
    return AudioError(
        f"is cut short or damaged ({seconds:.1f} s were read); "
        "to use what is left, save it anew in an editor"
    )


def _blocks(stream: _Stream) -> Iterator[Floats]:
    short = _SHORT_DATA.search(stream.extra_info)
    if short and int(short[2]) < int(short[1]) < _STREAMED_BYTES:
        raise _damaged(stream.frames / stream.samplerate)
    frames, size = 0, _BLOCK_SAMPLES // stream.channels
    try:
        while len(block := stream.read(size, "float32", always_2d=True)):
            frames += len(block)
            yield block
    except soundfile.LibsndfileError as error:
        raise _damaged(frames / stream.samplerate) from error
    if frames < stream.frames < _UNKNOWN_FRAMES or _OGG_DAMAGE.search(stream.extra_info):
        raise _damaged(frames / stream.samplerate)


def _mp3_blocks(path: Path, stream: _Stream) -> Iterator[Floats]:
    """libsndfile guesses the length of an MP3 that has no length tag, and stops at its guess."""
    rate, frames = stream.samplerate, 0
    layout = "mono" if stream.channels == 1 else "stereo"
    blocks = av.AudioResampler("fltp", layout, rate, frame_size=_BLOCK_SAMPLES // stream.channels)
    try:
        with path.open("rb") as file, av.open(file, "r", "mp3", metadata_errors="ignore") as mp3:
            audio = mp3.streams.audio[0]
            is_tagged = bool(audio.start_time)  # The same tag gives the encoder's delay.
            for frame in chain(mp3.decode(audio), [None]):
                for block in blocks.resample(frame):
                    frames += block.samples
                    yield np.asarray(block.to_ndarray().T, np.float32)
    except (av.FFmpegError, ValueError) as error:
        raise _damaged(frames / rate) from error
    if is_tagged and frames + rate // 4 < stream.frames:
        raise _damaged(frames / rate)
