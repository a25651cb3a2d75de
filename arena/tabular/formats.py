"""Tells a file's format from its content."""

from pathlib import Path
from typing import Literal

from arena.problems import InputError
from arena.tabular import limits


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
