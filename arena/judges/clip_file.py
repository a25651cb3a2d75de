"""An audio file that a manifest names."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from arena.acoustics.mono_file import read_mono
from arena.judges.protocol import MAX_CLIP_SECONDS, RATE, Samples
from arena.judges.runner import Skip

_MAX_BYTES = 500_000_000


@dataclass(frozen=True)
class AudioFile:
    path: Path
    digest: str
    seconds: float

    def samples(self) -> Samples:
        try:
            return read_mono(self.path, RATE, MAX_CLIP_SECONDS)
        except ValueError as error:
            raise Skip(f"{self.path} has changed or gone since the run began") from error


def inspect(path: Path) -> AudioFile:
    """Decodes the whole file, and raises ValueError if it cannot be judged."""
    try:
        if not path.is_file():
            raise ValueError(f"there is no file {path}; paths start at the manifest's folder")
        if path.stat().st_size > _MAX_BYTES:
            raise ValueError(f"{path} is larger than the limit of {_MAX_BYTES:,} bytes")
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise ValueError(f"{path} cannot be read: {error.strerror}") from error
    try:
        samples = read_mono(path, RATE, MAX_CLIP_SECONDS)
        return AudioFile(path, digest, round(len(samples) / RATE, 3))
    except ValueError as error:
        raise ValueError(f"{path} {error}") from error
