"""How large a vote file may be."""

MAX_BYTES = 200_000_000
# XLSX and Parquet are compressed, so a small file can hold far more than it seems to.
MAX_UNPACKED_BYTES = 200_000_000
MAX_VOTES = 5_000_000
# The most that a spreadsheet can show.
MAX_SHEET_ROWS = 1_048_576
# The fit solves a dense system with a row for each agent.
MAX_AGENTS = 1000
HEADER_WITHIN_ROWS = 50
