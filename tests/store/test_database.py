import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlmodel import select

from arena.store.database import Database
from arena.store.tables import AuditEntry, Setting


@pytest.fixture
def database(tmp_path):
    (database := Database(tmp_path)).migrate()
    return database


def test_writers_in_different_processes_take_turns(database, tmp_path):
    def count_up(_):
        own = Database(tmp_path)
        for _ in range(25):
            with own.write() as db:
                stored = db.get(Setting, "count")
                db.merge(
                    Setting(name="count", content={"n": stored.content["n"] + 1 if stored else 1})
                )

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count_up, range(4)))
    with database.read() as db:
        assert db.get_one(Setting, "count").content == {"n": 100}


def test_a_reader_sees_one_moment(database):
    with database.read() as reader:
        assert reader.exec(select(AuditEntry)).all() == []
        with database.write() as db:
            db.add(AuditEntry(author="someone", action="wrote"))
        assert reader.exec(select(AuditEntry)).all() == []
    with database.read() as reader:
        assert len(reader.exec(select(AuditEntry)).all()) == 1


def test_any_text_and_number_can_be_stored_and_searched(database):
    content = {"text": "a\0b \\u0000 \\\0 \ud83d 你好", "numbers": [float("nan"), 1e300]}
    with database.write() as db:
        db.add(Setting(name="a\0b", content=content))
    with database.read() as db:
        found = db.exec(select(Setting).where(Setting.content["text"].as_string() != "")).one()
    assert found.name.replace("\ufffd", "\0") == "a\0b"
    assert found.content["text"].replace("\ufffd", "\0").startswith("a\0b \\u0000 \\\0 ")
    assert (found.content["text"][-2:], found.content["numbers"][1]) == ("你好", 1e300)


@pytest.mark.postgresql_only
@pytest.mark.services
def test_replicas_that_start_together_migrate_once(tmp_path):
    together = threading.Barrier(4)

    def start(number):
        (tmp_path / str(number)).mkdir()
        database = Database(tmp_path / str(number))
        together.wait()
        database.migrate()
        with database.write() as db:
            db.add(AuditEntry(author=str(number), action="started"))
        return database

    with ThreadPoolExecutor(4) as pool:
        first, *_ = pool.map(start, range(4))
    with first.read() as db:
        assert len(db.exec(select(AuditEntry)).all()) == 4
