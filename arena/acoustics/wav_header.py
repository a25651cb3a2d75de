"""Finds the true length of a WAV file whose recorder did not write it into the header."""

import io
import re
import struct
from dataclasses import dataclass
from typing import Any, BinaryIO

_CHUNK = struct.Struct("<4sI")
_CHUNK_NAME = re.compile(rb"[A-Za-z_][ -~]{3}")
_MOST_CHUNKS = 100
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
    """The audio starts at byte `start`. The other two are its length in bytes."""

    start: int
    stated: int
    actual: int

    @property
    def is_placeholder(self) -> bool:
        return self.stated >= max(self.actual, _PLACEHOLDER_BYTES)


def wrong_length(file: BinaryIO) -> WrongLength | None:
    """None for another format, a true header, or a file that was cut short."""
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    riff = file.read(12)
    if riff[:4] != b"RIFF" or riff[8:] != b"WAVE":
        return None
    for _ in range(_MOST_CHUNKS):
        if len(header := file.read(_CHUNK.size)) < _CHUNK.size:
            break
        name, stated = _CHUNK.unpack(header)
        if name == b"data":
            start = file.tell()
            if start + stated > size:
                is_wrong = stated >= _LIKELY_PLACEHOLDER_BYTES
            else:
                is_wrong = not _is_metadata(file, start + stated, size)
            return WrongLength(start, stated, size - start) if is_wrong else None
        file.seek(stated + stated % 2, io.SEEK_CUR)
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
            true_length = struct.pack("<I", min(wrong.actual, 0xFFFFFFFF))
            self._corrections = dict(enumerate(true_length, start=wrong.start - len(true_length)))
        self.seek(0)

    def readinto(self, buffer: Any) -> int:
        start = self.tell()
        count = super().readinto(buffer) or 0
        for position, byte in self._corrections.items():
            if start <= position < start + count:
                memoryview(buffer)[position - start] = byte
        return count
