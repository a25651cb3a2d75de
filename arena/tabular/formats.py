"""Tells a file's format from its content."""

from pathlib import Path
from typing import Literal

import chardet

from arena.problems import InputError
from arena.tabular import limits
from arena.textfile import check_size, decode, read_bytes


def format_of(path: Path) -> Literal["text", "stream", "xlsx", "parquet"]:
    try:
        # A pipe can be read only once.
        if path.exists() and not path.is_file():
            return "stream"
        size = path.stat().st_size
        with path.open("rb") as file:
            start = file.read(4)
    except OSError as error:
        raise InputError.at(path, None, f"cannot be read: {error.strerror}") from error
    if size > limits.MAX_BYTES:
        raise InputError.at(path, None, f"is larger than the limit of {limits.MAX_BYTES:,} bytes")
    if start == b"\xd0\xcf\x11\xe0":
        raise InputError.at(
            path, None, "is an old or password-protected Excel file; save it as plain XLSX or CSV"
        )
    return "xlsx" if start == b"PK\x03\x04" else "parquet" if start == b"PAR1" else "text"


def table_text(path: Path) -> str:
    data = read_bytes(path, limits.MAX_BYTES)
    check_size(data, path, limits.MAX_BYTES)
    return decode_table(data, path)


def decode_table(data: bytes, path: Path | str) -> str:
    """Spreadsheets save text in their computer's code page, and do not say which that is."""
    eras = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC
    found = chardet.detect(data, encoding_era=eras, max_bytes=len(data) + 1, prefer_superset=True)
    if found["encoding"] is None:
        raise InputError.at(path, None, "holds binary data; save it as UTF-8 text")
    return decode(data, found["encoding"], path)
