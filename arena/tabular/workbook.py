"""XLSX, row by row.

openpyxl reports a cell such as #N/A, which python-calamine would pass on as an empty one.
"""

import io
import warnings
import zipfile
import zlib
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any, BinaryIO

import openpyxl

from arena.tabular import limits
from arena.tabular.cells import key
from arena.tabular.shape import NEEDED_COLUMNS, Header, Record, Row, Shape, TableError

# openpyxl has no error of its own for a damaged file: it lets through whatever its parsers raise.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(SyntaxError, LookupError, ValueError, TypeError, AttributeError, OverflowError),
)
_BLOCK_BYTES = 4_000_000


@dataclass(frozen=True)
class _Header:
    sheet: Any
    row: int
    names: list[str]
    known: int


def records(data: bytes, shape: Shape[Header]) -> Generator[Record[Header], None, None]:
    with _opened(data) as worksheets:
        yield from _below(_choose(worksheets, shape), shape)


def sheets(data: bytes, max_rows: int) -> dict[str, list[Row]]:
    with _opened(data) as worksheets:
        return {
            sheet.title: [
                (_place(sheet, row), cells) for row, cells in islice(_rows(sheet), max_rows)
            ]
            for sheet in worksheets
        }


@contextmanager
def _opened(data: bytes) -> Iterator[Sequence[Any]]:
    try:
        with io.BytesIO(data) as file, warnings.catch_warnings():
            # It warns about styles and extensions, which hold no cells.
            warnings.filterwarnings("ignore", module="openpyxl")
            _check_size(file)
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
            with closing(book):
                yield book.worksheets
    except _DAMAGE as error:
        raise TableError(
            None, "is not a readable XLSX workbook; save it again as XLSX or CSV"
        ) from error


def _check_size(file: BinaryIO) -> None:
    """The declared sizes can be trusted, because zipfile unpacks no more than they say."""
    with zipfile.ZipFile(file) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.MAX_UNPACKED_BYTES:
            raise TableError(
                None,
                f"unpacks to more than the limit of {limits.MAX_UNPACKED_BYTES:,} bytes; "
                "save it as CSV",
            )
        for name in archive.namelist():
            if (
                name.startswith("xl/worksheets/")
                and _count_rows(archive, name) > limits.MAX_SHEET_ROWS
            ):
                raise _too_long(None)


def _count_rows(archive: zipfile.ZipFile, sheet: str) -> int:
    """Takes a fraction of a second where parsing the cells would take a minute."""
    rows, tag, tail = 0, b"</row>", b""
    with archive.open(sheet) as member:
        while block := member.read(_BLOCK_BYTES):
            rows += (tail + block).count(tag)
            tail = block[1 - len(tag) :]
    return rows


def _too_long(place: str | None) -> TableError:
    return TableError(
        place, f"has more rows than the limit of {limits.MAX_SHEET_ROWS:,}; save it as CSV"
    )


def _choose(sheets: Sequence[Any], shape: Shape[object]) -> _Header:
    if shape.sheet is not None:
        titles = ", ".join(repr(sheet.title) for sheet in sheets)
        sheets = [sheet for sheet in sheets if sheet.title.casefold() == shape.sheet.casefold()]
        if not sheets:
            raise TableError(None, f"has no sheet {shape.sheet!r}; found {titles}")
    headers = [_find_header(sheet, shape) for sheet in sheets]
    fitting = [header for header in headers if header.known >= NEEDED_COLUMNS]
    rows = f"{shape.noun}s"
    chosen = [header for header in fitting if key(header.sheet.title) == rows] or fitting
    if len(chosen) > 1:
        titles = ", ".join(repr(header.sheet.title) for header in chosen)
        raise TableError(None, f"has {rows} on several sheets ({titles}); {shape.sheet_advice}")
    return max(chosen or headers, key=lambda header: (header.known, bool(header.names)))


def _find_header(sheet: Any, shape: Shape[object]) -> _Header:
    """The first row that names three known columns, or else the one that comes closest."""
    best = _Header(sheet, 1, [], 0)
    for row, cells in islice(_rows(sheet), limits.HEADER_WITHIN_ROWS):
        names = _words(cells)
        known = shape.count_known(names)
        if known > best.known or not best.names:
            best = _Header(sheet, row, names, known)
        if known >= NEEDED_COLUMNS:
            break
    return best


def _below(header: _Header, shape: Shape[Header]) -> Iterator[Record[Header]]:
    if not header.names:
        return
    columns = shape.columns(header.names, _place(header.sheet, header.row))
    for row, cells in _rows(header.sheet):
        if row > header.row and _words(cells) != header.names:
            yield _place(header.sheet, row), columns, cells


def _rows(sheet: Any) -> Iterator[tuple[int, Sequence[object]]]:
    """The rows that hold something, with their numbers."""
    # Some programs declare too small a range, and the rows outside it would be lost.
    sheet.reset_dimensions()
    for row, cells in enumerate(sheet.iter_rows(values_only=True), start=1):
        if row > limits.MAX_SHEET_ROWS:
            raise _too_long(_place(sheet, row))
        if any(cell is not None and str(cell).strip() for cell in cells):
            yield row, cells


def _words(cells: Sequence[object]) -> list[str]:
    return ["" if cell is None else str(cell) for cell in cells]


def _place(sheet: Any, row: int) -> str:
    return f"sheet {sheet.title!r}, row {row}"
