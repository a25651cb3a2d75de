"""The database as one file in the study's folder."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event

from arena.store.json_text import to_json


def open_engines(path: Path, patience: int) -> tuple[Engine, Engine]:
    """For reading, and for writing."""
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        connect_args={"timeout": patience, "isolation_level": None},
        pool_size=10,
        max_overflow=-1,
        hide_parameters=True,
        json_serializer=to_json,
    )
    event.listen(engine, "connect", _configure)
    event.listen(engine, "begin", _begin)
    return engine, engine.execution_options(writes=True)


def empty_log(path: Path) -> bool:
    """False if the write-ahead log is in use. It never waits, since every writer would too."""
    with closing(sqlite3.connect(path, timeout=0)) as connection:
        return not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]


def _configure(connection: Any, _: object) -> None:
    for pragma in (
        "journal_mode = WAL",
        "synchronous = FULL",
        "foreign_keys = ON",
        "secure_delete = ON",
        f"mmap_size = {2**30}",
        "temp_store = MEMORY",
    ):
        connection.execute(f"PRAGMA {pragma}")


def _begin(connection: Connection) -> None:
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
