"""Reads a text file however an editor or a spreadsheet saved it."""

import codecs
from pathlib import Path

from arena.base.problems import InputError

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: Path, max_bytes: int) -> str:
    """Reads a file that is UTF-8, or as its byte order mark says, such as YAML or JSON."""
    data = read_bytes(path, max_bytes)
    check_size(data, path, max_bytes)
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8")
    return decode(data, encoding, path)


def read_bytes(path: Path, max_bytes: int) -> bytes:
    """Stops just past the limit, which `check_size` then names."""
    try:
        with path.open("rb") as file:
            return file.read(max_bytes + 1)
    except OSError as error:
        raise InputError.at(path, None, f"cannot be read: {error.strerror}") from error


def check_size(data: bytes, path: Path | str, max_bytes: int) -> None:
    if len(data) > max_bytes:
        raise InputError.at(path, None, f"is larger than the limit of {max_bytes:,} bytes")


def decode(data: bytes, encoding: str, path: Path | str) -> str:
    """Returns the text with plain line feeds and no byte order mark."""
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError.at(path, line, "is not readable text; save it as UTF-8") from error
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError.at(path, line, "holds binary data; save it as UTF-8 text")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
