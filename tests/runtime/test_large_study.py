"""What runs beside the requests must not grow with the study, or keep them from writing."""

import sqlite3

import pytest
from sqlalchemy import event
from sqlmodel import select

from arena.base.problems import Outage
from arena.catalog.settings.participation import ConsentSettings
from arena.catalog.study import load_study
from arena.people.privacy import expire_audio
from arena.runtime.call_jobs import JOBS, CallJobs
from arena.store.database import Database
from arena.store.tables import Call
from benchmarks.simulated_study import simulate


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    return simulate(tmp_path_factory.mktemp("large"), agents=3, battles=500)


@pytest.mark.slow
@pytest.mark.parametrize("job", JOBS)
async def test_looking_for_work_does_not_go_through_the_finished_calls(large, study_folder, job):
    steps, database = [], Database(large.folder.parent)

    @event.listens_for(database.engine, "checkout")
    def count_steps(connection, *_):
        connection.set_progress_handler(lambda: steps.append(1), 1)

    calls = CallJobs(load_study(study_folder), database, beside_calls=True)
    await calls.due(job)  # This one also reads the schema.
    steps.clear()
    assert await calls.due(job) == []
    assert 0 < len(steps) < 100


def test_audio_expires_in_few_transactions(large, monkeypatch):
    writes, write = [], large.write
    monkeypatch.setattr(large, "write", lambda *locks: writes.append(1) or write(*locks))
    assert expire_audio(large, ConsentSettings(audio_days=1)) > 900
    with large.read() as db:
        assert set(db.exec(select(Call.kept))) == {"events"}
    assert len(writes) < 10


@pytest.mark.slow
def test_a_writer_gives_up_on_a_lock_that_is_never_released(tmp_path, monkeypatch):
    monkeypatch.setattr("arena.store.database._BUSY_SECONDS", 1)
    (database := Database(tmp_path)).migrate()
    other = sqlite3.connect(database.path)
    other.execute("BEGIN IMMEDIATE")
    with pytest.raises(Outage, match="locked"), database.write() as db:
        db.exec(select(Call)).all()
    other.close()
    with database.write() as db:
        assert db.exec(select(Call)).all() == []
