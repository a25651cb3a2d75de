"""Deals battles in a paid study, and sets which of its agents are ready."""

from sqlmodel import select

from arena.store.tables import Battle, Worker


def set_status(study, agent, status):
    with study.database.write() as db:
        worker = db.exec(select(Worker)).one()
        worker.status = {"agents": worker.status["agents"] | {agent: {"status": status}}}


def deal(study, person):
    battle = person.post("battles").json()["battle"]["id"]
    with study.database.read() as db:
        return db.get_one(Battle, battle)
