"""Reads a short audio file whole, as one channel."""

from pathlib import Path

import av
import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

Samples = NDArray[np.float32]

# Bounds the memory for a small file that claims a high rate and many channels.
_MAX_SAMPLES_A_SECOND = 48_000 * 2


def read_mono(path: Path, rate: int, max_seconds: int) -> Samples:
    """Raises ValueError, with a cause that is to follow the file's name."""
    try:
        with path.open("rb") as file, soundfile.SoundFile(file) as sound:
            own_rate = sound.samplerate
            most = max_seconds * min(own_rate, _MAX_SAMPLES_A_SECOND // sound.channels)
            if sound.format == "MP3":
                mono = _decode_mp3(path, most)
            else:
                mono = sound.read(most + 1, "float32", always_2d=True).mean(axis=1)
    except OSError as error:
        raise ValueError(f"cannot be read: {error.strerror}") from error
    # soundfile raises TypeError for a file named `.raw`.
    except (soundfile.SoundFileError, av.FFmpegError, TypeError) as error:
        raise ValueError("is no WAV, FLAC, MP3 or Ogg file, or is damaged") from error
    if len(mono) > most:
        raise ValueError(f"holds more than the limit: {max_seconds} s of 48 kHz stereo")
    if not len(mono) or not np.isfinite(mono).all():
        raise ValueError("holds no audio, or samples that are not numbers")
    return np.asarray(soxr.resample(mono, own_rate, rate), np.float32)


def _decode_mp3(path: Path, most: int) -> Samples:
    """Without a length tag, libsndfile would cut the clip short."""
    parts, length = [np.zeros(0, np.float32)], 0
    with path.open("rb") as file, av.open(file, "r", "mp3", metadata_errors="ignore") as mp3:
        for frame in mp3.decode(audio=0):
            parts.append(frame.to_ndarray().mean(axis=0, dtype=np.float32))
            if (length := length + frame.samples) > most:
                break
    return np.concatenate(parts)
