from sqlmodel import delete

from arena.store.tables import Lease


def place(person):
    return person.post("queue").json()["place"]


def test_a_line_that_is_held_goes_to_nobody_whose_battle_is_older(paid):
    study = paid(capacity=1)
    older, younger = study.person(1), study.person(2)
    older.post("battles"), younger.post("battles")
    assert [place(younger), place(older)] == [0, 1]
    younger.call("a")
    with study.database.write() as db:
        db.exec(delete(Lease))
    assert [place(older), place(younger)] == [0, 1]
