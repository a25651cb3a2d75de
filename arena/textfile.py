"""Reads a text file however an editor or a spreadsheet saved it."""

import codecs
from pathlib import Path

from arena.problems import InputError

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def read_text(path: Path, max_bytes: int) -> str:
    """Returns the file's text with plain line feeds and no byte order mark."""
    return decode_text(read_bytes(path, max_bytes), path, max_bytes)


def read_bytes(path: Path, max_bytes: int) -> bytes:
    """Stops just past the limit, which `decode_text` then names."""
    try:
        with path.open("rb") as file:
            return file.read(max_bytes + 1)
    except OSError as error:
        raise InputError.at(path, None, f"cannot be read: {error.strerror}") from error


def decode_text(data: bytes, path: Path | str, max_bytes: int) -> str:
    if len(data) > max_bytes:
        raise InputError.at(path, None, f"is larger than the limit of {max_bytes:,} bytes")
    encoding = _guess_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError.at(path, line, "is not readable text; save it as UTF-8") from error
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError.at(path, line, "holds binary data; save it as UTF-8 text")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _guess_encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if len(data) > 1 and (data[0] == 0) != (data[1] == 0):
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    # A file with some valid multi-byte characters is damaged UTF-8, and must not be reinterpreted.
    if data.isascii() or not data.decode("utf-8", errors="ignore").isascii():
        return "utf-8"
    return "cp1252"
