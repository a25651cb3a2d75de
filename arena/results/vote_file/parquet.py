"""Parquet, row by row. Only the columns of a vote are unpacked."""

from collections.abc import Generator

import pyarrow as pa
import pyarrow.parquet as pq

from arena.results.vote_file.columns import Columns
from arena.results.vote_file.layout import Layout
from arena.tabular import limits as sizes
from arena.tabular.shape import Record, TableError, too_many_rows


def records(data: bytes, layout: Layout) -> Generator[Record[Columns], None, None]:
    columns, table = _read_table(data, layout)
    row = 0
    for batch in table.to_batches():
        for cells in zip(*map(_values, batch.columns), strict=True):
            row += 1
            yield f"row {row}", columns, cells


def _read_table(data: bytes, layout: Layout) -> tuple[Columns, pa.Table]:
    """The table holds the columns in `Columns.used`, in that order."""
    try:
        with pa.BufferReader(data) as file:
            described = pq.ParquetFile(file)
            schema = described.schema_arrow
            names = [schema.names[i] for i in layout.columns(schema.names, None).used]
            for name in names:
                _check_type(name, schema.field(name).type)
            _check_size(described.metadata, names, layout)
            # As dictionaries, names take their room once and not once per vote.
            table = pq.ParquetFile(file, read_dictionary=names).read(names, use_threads=False)
            table.validate(full=True)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise TableError(None, "is not a readable Parquet file; it may be cut off") from error
    return layout.columns(names, None), table.select(names)


def _check_type(name: str, kind: pa.DataType) -> None:
    if pa.types.is_nested(kind) or pa.types.is_temporal(kind):
        raise TableError(None, f"{name!r} must be text or a number, not {kind}")


def _check_size(metadata: pq.FileMetaData, names: list[str], layout: Layout) -> None:
    groups = [metadata.row_group(i) for i in range(metadata.num_row_groups)]
    if sum(group.num_rows for group in groups) > layout.max_rows:
        raise too_many_rows(None, layout)
    chunks = (group.column(i) for group in groups for i in range(group.num_columns))
    size = sum(chunk.total_uncompressed_size for chunk in chunks if chunk.path_in_schema in names)
    if size > sizes.MAX_UNPACKED_BYTES:
        raise TableError(
            None, f"unpacks to more than the limit of {sizes.MAX_UNPACKED_BYTES:,} bytes"
        )


def _values(column: pa.Array) -> list[object]:
    if not pa.types.is_dictionary(column.type):
        return list(column.to_pylist())
    words = column.dictionary.to_pylist()
    return [None if i is None else words[i] for i in column.indices.to_pylist()]
