"""How large a table may be."""

MAX_BYTES = 200_000_000
# XLSX and Parquet are compressed, so a small file can hold far more than it seems to.
MAX_UNPACKED_BYTES = 200_000_000
# The most that a spreadsheet can show.
MAX_SHEET_ROWS = 1_048_576
HEADER_WITHIN_ROWS = 50
