"""Tells a table's format from its content, and reads its rows with that format's reader."""

from collections.abc import Generator
from pathlib import Path
from typing import Literal

import chardet

from arena.base.textfile import check_size, decode, read_bytes
from arena.tabular import delimited, json_text, limits
from arena.tabular.shape import Header, Record, Shape, TableError

# What spreadsheets save: Unicode, the Windows code pages and Mac Roman. Every further candidate is
# another way to misread a short list of names.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "ascii", "mac-roman"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258"),
    *("cp874", "cp932", "cp949", "gb18030", "big5"),
)


def table_bytes(path: Path) -> bytes:
    data = read_bytes(path, limits.MAX_BYTES)
    check_size(data, path, limits.MAX_BYTES)
    return data


def format_of(data: bytes) -> Literal["text", "xlsx", "parquet"]:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise TableError(
            None, "is an old or password-protected Excel file; save it as plain XLSX or CSV"
        )
    if data.startswith(b"PK\x03\x04"):
        return "xlsx"
    return "parquet" if data.startswith(b"PAR1") else "text"


def records(
    data: bytes, file: Path | str, shape: Shape[Header]
) -> Generator[Record[Header], None, None]:
    kind = format_of(data)
    if kind == "parquet":
        raise TableError(None, "is a Parquet file; save it as CSV")
    if kind == "xlsx":
        # openpyxl is slow to import.
        from arena.tabular import workbook

        yield from workbook.records(data, shape)
    else:
        text = decode_table(data, file)
        reader = json_text if json_text.is_json(text) else delimited
        yield from reader.records(text, shape)


def decode_table(data: bytes, file: Path | str) -> str:
    """Spreadsheets save text in their computer's code page, and do not say which that is."""
    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)
    # chardet names no encoding for binary data, which `decode` refuses.
    return decode(data, found["encoding"] or "utf-8", file)
