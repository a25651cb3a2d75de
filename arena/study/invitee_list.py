"""Reads whom to invite from a spreadsheet's CSV, or from a plain list."""

import csv
import io
import re
import unicodedata

from arena.problems import InputError
from arena.study.invitations import MAX_AT_ONCE
from arena.tabular.formats import decode_table
from arena.textfile import check_size

MAX_BYTES = 2_000_000

# In the order of preference: two people may share a name.
_HEADINGS = ("email", "emailaddress", "mail", "participantid", "id", "participant", "name")
_DELIMITERS, _HEADER_WITHIN_ROWS, _MAX_NAME = ",;\t|", 20, 200
_ADDRESS = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")

Rows = list[tuple[int, list[str]]]


def read_invitees(data: bytes, file: str, column: str | None = None) -> list[str]:
    check_size(data, file, MAX_BYTES)
    text = decode_table(data, file)
    headings = [_key(column)] if column else _HEADINGS
    rows, header = _below_header(text, file, headings)
    if header is None and column:
        raise InputError.at(file, None, f"has no column `{column}`")
    index = header[1] if header else _column_without_heading(rows, file)
    names = []
    for line, cells in rows:
        if header and cells == header[0]:
            continue
        if not (name := cells[index] if index < len(cells) else ""):
            raise InputError.at(file, line, f"has nothing in column {index + 1}; fill or remove it")
        if len(name) > _MAX_NAME or not name.isprintable() or re.fullmatch(r"#[A-Z/0]+[!?]?", name):
            raise InputError.at(file, line, f"holds no name or address: {name[:60]!r}")
        names.append(name)
    if not 0 < len(names) <= MAX_AT_ONCE:
        raise InputError.at(file, None, f"should list from 1 to {MAX_AT_ONCE:,} people")
    return names


def _below_header(
    text: str, file: str, headings: list[str] | tuple[str, ...]
) -> tuple[Rows, tuple[list[str], int] | None]:
    """The rows of people, with the header and the place of the wanted column in it."""
    top = [line for line in text.split("\n", 1000)[:1000] if _key(line)][:_HEADER_WITHIN_ROWS]
    delimiter = max(_DELIMITERS, key=lambda mark: sum(mark in line for line in top))
    rows = _rows(text, file, delimiter)
    for above, (_, cells) in enumerate(rows[:_HEADER_WITHIN_ROWS]):
        if any(map(_ADDRESS.fullmatch, cells[:1])):  # The people have begun, with no header above.
            break
        keys = list(map(_key, cells))
        if known := [heading for heading in headings if heading in keys]:
            return rows[above + 1 :], (cells, keys.index(known[0]))
    return rows, None


def _rows(text: str, file: str, delimiter: str) -> Rows:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        rows = [(reader.line_num, list(map(_tidy, cells))) for cells in reader]
    except csv.Error as error:
        raise InputError.at(file, reader.line_num, f"is not valid CSV ({error})") from error
    return [(line, cells) for line, cells in rows if any(cells)]


def _column_without_heading(rows: Rows, file: str) -> int:
    """Only addresses can be told from a heading that we do not know."""
    for index, cell in enumerate(rows[0][1] if rows else []):
        if _ADDRESS.fullmatch(cell):
            return index
    raise InputError.at(
        file, None, "needs a column headed email, id or name, or another that you name as `column`"
    )


def _tidy(cell: str) -> str:
    visible = "".join(c for c in cell if unicodedata.category(c) != "Cf" or c in "\u200c\u200d")
    return " ".join(unicodedata.normalize("NFC", visible).split())


def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", heading).casefold())
