import zipfile
from pathlib import Path

import sqlalchemy as sa
from alembic import command

from arena.store.database import Database, migration_config
from arena.study import counting

BACKUP = Path(__file__).parents[1] / "released" / "1" / "backup.zip"


def tables_of(connection):
    found = sa.MetaData()
    found.reflect(connection)
    return [table for table in found.sorted_tables if table.name != "alembic_version"]


def rows_of(connection):
    return {
        table.name: list(
            map(dict, connection.execute(table.select().order_by(*table.primary_key)).mappings())
        )
        for table in tables_of(connection)
    }


def test_a_database_of_the_first_release_is_upgraded_in_place(tmp_path, either_database):
    with zipfile.ZipFile(BACKUP) as archive:
        released = sa.create_engine(f"sqlite:///{archive.extract('data/arena.sqlite', tmp_path)}")
    with released.connect() as connection:
        rows = rows_of(connection)
    released.dispose()
    database = Database(tmp_path / "study")
    database.folder.mkdir(parents=True)
    with database.engine.begin() as connection:
        command.upgrade(migration_config(connection), "0001")
        for table in tables_of(connection):
            for row in rows[table.name]:
                connection.execute(table.insert(), row)
        expected = rows_of(connection)

    database.migrate()

    del expected["tally"], expected["battle"][0]["pool"], expected["battle"][0]["counted"]
    with database.read() as db:
        upgraded = rows_of(db.connection())
        assert {name: upgraded[name] for name in expected} == expected
        assert counting.counted(db) == 1
