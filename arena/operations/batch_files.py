"""Reads back the payment files that `pay.batch_file` wrote."""

import csv
import io
import re
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from arena.base.problems import InputError
from arena.base.textfile import read_text
from arena.people.ledger.entries import Line
from arena.people.ledger.lost_batches import prolific_payee

_MAX_BYTES = 20 * 10**6
_COLUMNS = ("batch", "participant", "amount", "currency")
_AMOUNT = re.compile(r"\d{1,7}([.,]\d{1,2})?")
_ADVICE = "give the file as the arena wrote it"


class BatchFile(NamedTuple):
    path: Path
    format: str
    lines: list[Line]
    # Prolific's files have neither.
    number: int | None = None
    currency: str | None = None


def read_batch_file(path: Path) -> BatchFile:
    rows = _rows(path)
    header = [cell.lower() for cell in rows[0][1]]
    if not set(_COLUMNS) <= set(header):
        lines = []
        for line, row_cells in rows:
            cells = [cell for cell in row_cells if cell]
            if cells[0].lower() in ("total", "sum"):
                continue
            if len(cells) != 2 or not re.fullmatch(r"[0-9A-Za-z]+", cells[0]):
                raise InputError.at(path, line, f"is no `id,amount` line of a batch; {_ADVICE}")
            lines.append(Line(prolific_payee(cells[0]), "", _hundredths(path, line, cells[1])))
        return BatchFile(path, "prolific", lines)
    lines, batches = [], set()
    for line, cells in rows[1:]:
        row = dict(zip(header, cells, strict=False))
        number, payee, amount, currency = (row.get(name, "") for name in _COLUMNS)
        if not re.fullmatch(r"[1-9]\d{0,7} [0-9a-f]{20} [A-Z]{3}", f"{number} {payee} {currency}"):
            cause = f"lacks a batch's number, a pseudonym or a currency; {_ADVICE}"
            raise InputError.at(path, line, cause)
        lines.append(Line(payee, "", _hundredths(path, line, amount)))
        batches.add((int(number), currency))
    if len(batches) != 1:
        raise InputError.at(path, None, f"should hold exactly one batch; {_ADVICE}")
    return BatchFile(path, "csv", lines, *batches.pop())


def _rows(path: Path) -> list[tuple[int, list[str]]]:
    """With their line numbers. A spreadsheet may have saved the file with another delimiter."""
    text = read_text(path, _MAX_BYTES)
    first = text.lstrip().partition("\n")[0]
    delimiter = next((mark for mark in ";\t" if mark in first), ",")
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise InputError.at(path, reader.line_num, f"is not valid CSV ({error})") from error
    if not (rows := [(line, cells) for line, cells in rows if any(cells)]):
        raise InputError.at(path, None, f"is empty; {_ADVICE}")
    return rows


def _hundredths(path: Path, line: int, text: str) -> int:
    if not _AMOUNT.fullmatch(text):
        raise InputError.at(path, line, f"has no amount such as 12.50, but {text[:40]!r}")
    return int(100 * Decimal(text.replace(",", ".")))
