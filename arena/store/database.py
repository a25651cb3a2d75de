"""Opens a study's database, and brings it up to date."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlalchemy import URL, Connection, Executable, create_engine, event, inspect
from sqlalchemy.exc import DatabaseError
from sqlmodel import Session

from arena.problems import InputError

if TYPE_CHECKING:
    from alembic.config import Config

_BUSY_SECONDS = 20


class Database:
    def __init__(self, study_folder: Path) -> None:
        self.folder = study_folder / "data"
        self.path = self.folder / "arena.sqlite"
        self.engine = create_engine(
            URL.create("sqlite", database=str(self.path)),
            connect_args={"timeout": _BUSY_SECONDS, "isolation_level": None},
            max_overflow=-1,
            hide_parameters=True,
        )
        event.listen(self.engine, "connect", _configure)
        event.listen(self.engine, "begin", _begin)
        self._writer = self.engine.execution_options(writes=True)

    def record_folder(self, call_id: str) -> Path:
        return self.folder / "records" / call_id

    @contextmanager
    def read(self) -> Iterator[Session]:
        with Session(self.engine) as db:
            yield db

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One writer at a time, so that what was checked still holds at the commit."""
        with Session(self._writer, expire_on_commit=False) as db, db.begin():
            yield db

    def forget_deleted(self) -> bool:
        """Empties the write-ahead log, which keeps old copies of rows. False if it is in use.

        It never waits, since every writer would wait with it.
        """
        with closing(sqlite3.connect(self.path, timeout=0)) as connection:
            return not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]

    def migrate(self) -> None:
        try:
            self.folder.mkdir(mode=0o700, exist_ok=True)
            with self._writer.begin() as connection:
                if not _is_current(connection):
                    self._upgrade(connection)
        except DatabaseError as error:
            raise InputError.at(self.path, None, f"cannot be opened: {error.orig}") from error
        except OSError as error:
            raise InputError.at(self.folder, None, f"cannot be made: {error.strerror}") from error

    def _upgrade(self, connection: Connection) -> None:
        from alembic import command
        from alembic.runtime.migration import MigrationContext
        from alembic.script import ScriptDirectory

        config = migration_config(connection)
        known = {s.revision for s in ScriptDirectory.from_config(config).walk_revisions()}
        if not known.issuperset(MigrationContext.configure(connection).get_current_heads()):
            raise InputError.at(self.path, None, "is from a newer release; upgrade arena")
        command.upgrade(config, "head")


def _is_current(connection: Connection) -> bool:
    """Without Alembic, which is slow to import. A migration's file is named for its revision."""
    if not inspect(connection).has_table("alembic_version"):
        return False
    latest = max(path.name for path in Path(__file__).parent.glob("migrations/versions/*.py"))
    found = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    return bool(found == latest.partition("_")[0])


def plain_rows(db: Session, query: Executable) -> Sequence[Any]:
    """The driver's own tuples, for reading whole tables. SQLite's booleans stay 0 and 1."""
    with db.connection().execute(query) as result:
        return result.cursor.fetchall()


def migration_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "arena.store:migrations")
    return config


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
