"""Copies all rows from one database to another, of either kind."""

import sqlalchemy as sa
from sqlmodel import Session, SQLModel

_AT_A_TIME = 2000
# Running processes are no part of a study.
_TABLES = [table for table in SQLModel.metadata.sorted_tables if table.name != "worker"]


def count_rows(db: Session) -> dict[str, int]:
    """The number of rows in each table that is not empty."""
    counts = ((t.name, db.scalar(sa.select(sa.func.count()).select_from(t))) for t in _TABLES)
    return {name: count for name, count in counts if count}


def copy_rows(source: Session, target: Session) -> dict[str, int]:
    reader, writer = source.connection(), target.connection()
    for table in _TABLES:
        query = table.select().execution_options(yield_per=_AT_A_TIME)
        for rows in reader.execute(query).mappings().partitions():
            writer.execute(table.insert(), list(map(dict, rows)))
        if writer.dialect.name == "postgresql" and (key := table.autoincrement_column) is not None:
            counter = sa.func.pg_get_serial_sequence(table.name, key.name)
            writer.execute(sa.select(sa.func.setval(counter, sa.func.max(key))))
    if writer.dialect.name == "postgresql":
        writer.exec_driver_sql(f"ANALYZE {', '.join(table.name for table in _TABLES)}")
    return count_rows(target)
