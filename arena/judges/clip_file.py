"""An audio file that a manifest names."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
import soundfile
import soxr

from arena.judges.protocol import MAX_CLIP_SECONDS, RATE, Samples
from arena.judges.runner import Skip

_MAX_BYTES = 500_000_000
# Bounds the memory for a small file that claims a high rate and many channels.
_MAX_SAMPLES = MAX_CLIP_SECONDS * 48_000 * 2


@dataclass(frozen=True)
class AudioFile:
    path: Path
    digest: str
    seconds: float

    def samples(self) -> Samples:
        try:
            mono, rate = _decode(self.path)
        except (OSError, ValueError) as error:
            raise Skip(f"{self.path} has changed or gone since the run began") from error
        return np.asarray(soxr.resample(mono, rate, RATE), np.float32)


def inspect(path: Path) -> AudioFile:
    """Decodes the whole file, and raises ValueError if it cannot be judged."""
    try:
        if not path.is_file():
            raise ValueError(f"there is no file {path}; paths start at the manifest's folder")
        if path.stat().st_size > _MAX_BYTES:
            raise ValueError(f"{path} is larger than the limit of {_MAX_BYTES:,} bytes")
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        mono, rate = _decode(path)
    except OSError as error:
        raise ValueError(f"{path} cannot be read: {error.strerror}") from error
    return AudioFile(path, digest, round(len(mono) / rate, 3))


def _decode(path: Path) -> tuple[Samples, int]:
    try:
        with path.open("rb") as file, soundfile.SoundFile(file) as sound:
            rate = sound.samplerate
            most = min(MAX_CLIP_SECONDS * rate, _MAX_SAMPLES // sound.channels)
            if sound.format == "MP3":
                mono = _decode_mp3(path, most)
            else:
                mono = sound.read(most + 1, "float32", always_2d=True).mean(axis=1)
    # soundfile raises TypeError for a file named `.raw`.
    except (soundfile.SoundFileError, av.FFmpegError, TypeError) as error:
        raise ValueError(f"{path} is no WAV, FLAC, MP3 or Ogg file, or is damaged") from error
    if len(mono) > most:
        raise ValueError(f"{path} holds more than the limit: {MAX_CLIP_SECONDS} s of 48 kHz stereo")
    if not len(mono) or not np.isfinite(mono).all():
        raise ValueError(f"{path} holds no audio, or samples that are not numbers")
    return mono, rate


def _decode_mp3(path: Path, most: int) -> Samples:
    """Without a length tag, libsndfile would cut the clip short."""
    parts, length = [np.zeros(0, np.float32)], 0
    with path.open("rb") as file, av.open(file, "r", "mp3", metadata_errors="ignore") as mp3:
        for frame in mp3.decode(audio=0):
            parts.append(frame.to_ndarray().mean(axis=0, dtype=np.float32))
            if (length := length + frame.samples) > most:
                break
    return np.concatenate(parts)
