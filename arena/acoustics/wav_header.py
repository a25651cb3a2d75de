"""Finds the true length of a WAV file whose recorder did not write it into the header."""

import io
import re
import struct
from dataclasses import dataclass
from typing import Any, BinaryIO

_CHUNK = struct.Struct("<4sI")
_CHUNK_NAME = re.compile(rb"[A-Za-z_][ -~]{3}")
_MOST_CHUNKS = 100
# RF64, which is WAV for files over 4 GB, states the length in its first chunk.
_RF64_LENGTH = range(28, 36)
# Taggers append these without making a chunk of them.
_TAGS = (b"ID3", b"TAG", b"APETAGEX")
# So little after the audio is padding.
_PADDING_BYTES = 512
# A program that writes to a pipe cannot know the length, and states one from here up.
_PLACEHOLDER_BYTES = 2_000_000_000
# Some state less. A file that really was this long and was cut short looks the same.
_LIKELY_PLACEHOLDER_BYTES = 999_999_999


@dataclass(frozen=True)
class WrongLength:
    """The audio's length in bytes, and where the header states it."""

    stated: int
    actual: int
    field: range

    @property
    def is_placeholder(self) -> bool:
        return self.stated >= max(self.actual, _PLACEHOLDER_BYTES)

    @property
    def is_cut_short(self) -> bool:
        return self.actual < self.stated < _LIKELY_PLACEHOLDER_BYTES


def wrong_length(file: BinaryIO) -> WrongLength | None:
    """None for a true header, or another format."""
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    riff = file.read(12)
    if riff[:4] not in (b"RIFF", b"RF64") or riff[8:] != b"WAVE":
        return None
    for _ in range(_MOST_CHUNKS):
        if len(header := file.read(_CHUNK.size)) < _CHUNK.size:
            break
        name, length = _CHUNK.unpack(header)
        if name == b"data":
            start = file.tell()
            field = _RF64_LENGTH if riff[:4] == b"RF64" else range(start - 4, start)
            file.seek(field.start)
            stated = int.from_bytes(file.read(len(field)), "little")
            if start + stated <= size and _is_metadata(file, start + stated, size):
                return None
            return WrongLength(stated, size - start, field)
        file.seek(length + length % 2, io.SEEK_CUR)
    return None


def _is_metadata(file: BinaryIO, position: int, size: int) -> bool:
    """Whether only chunks and tags follow. Anything else is audio that the header leaves out."""
    for _ in range(_MOST_CHUNKS):
        if size - position <= _PADDING_BYTES:
            return True
        file.seek(position)
        # A chunk of odd length should be followed by a zero, which some programs leave out.
        if position % 2 and file.read(1) == b"\0":
            position += 1
        file.seek(position)
        header = file.read(_CHUNK.size)
        if header.startswith(_TAGS):
            return True
        name, length = _CHUNK.unpack(header)
        position += _CHUNK.size + length
        if not _CHUNK_NAME.fullmatch(name) or name == b"RIFF" or position > size:
            return False
    return True


class WithTrueLength(io.FileIO):
    """Reads an open file as if its header stated the true length. The file stays as it is."""

    def __init__(self, descriptor: int, wrong: WrongLength | None) -> None:
        super().__init__(descriptor, closefd=False)
        self._corrections: dict[int, int] = {}
        if wrong:
            width = len(wrong.field)
            true_length = min(wrong.actual, 256**width - 1).to_bytes(width, "little")
            self._corrections = dict(zip(wrong.field, true_length, strict=True))
        self.seek(0)

    def readinto(self, buffer: Any) -> int:
        start = self.tell()
        count = super().readinto(buffer) or 0
        for position, byte in self._corrections.items():
            if start <= position < start + count:
                memoryview(buffer)[position - start] = byte
        return count
