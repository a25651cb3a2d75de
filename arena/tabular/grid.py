"""Reads the cells of a CSV or XLSX file that may have no header."""

import re
from itertools import islice

from arena.tabular import delimited, limits
from arena.tabular.formats import decode_table, format_of
from arena.tabular.shape import Row, TableError

# Mail programs copy people as `"Lopez, Maria" <address>`, which is no valid CSV.
_QUOTED_NAME = re.compile(r'(?<![^\s,;])"[^"\n]*" *(?=<[^<>@\s]+@)')


def sheets(data: bytes, file: str, max_rows: int) -> dict[str, list[Row]]:
    """The first rows of each sheet, by its title, without empty ones. A text file is one sheet."""
    kind = format_of(data)
    if kind == "parquet":
        raise TableError(None, "is a Parquet file; save it as CSV")
    if kind == "xlsx":
        # openpyxl is slow to import.
        from arena.tabular import workbook

        return workbook.sheets(data, max_rows)
    text = _QUOTED_NAME.sub("", decode_table(data, file))
    return {"": list(islice(delimited.rows(text, _delimiter(text)), max_rows))}


def _delimiter(text: str) -> str:
    """The one that splits most of the first lines. The comma comes last, as names hold it too."""
    lines = text.lstrip().split("\n", limits.HEADER_WITHIN_ROWS)[: limits.HEADER_WITHIN_ROWS]
    return max(
        "\t;|,", key=lambda mark: sum(len(delimited.split(line, mark)) > 1 for line in lines)
    )
