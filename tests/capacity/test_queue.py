from sqlmodel import delete

from arena.battles.steps import end_call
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


def test_those_who_wait_get_lines_in_order_and_a_battle_in_progress_goes_first(paid):
    study = paid(capacity=1)
    caller, early, late = (study.person(number) for number in range(3))
    battle = caller.post("battles").json()["battle"]["id"]
    call = caller.call("a", ending=None)
    assert [place(early), place(late)] == [1, 2]
    with study.database.write() as db:
        end_call(db, call, "hung_up", "", 60)
    assert [place(early), place(late)] == [0, 1]
    assert late.post("echo", sdp="v=0", type="offer").status_code == 503
    caller.post(f"battles/{battle}/answers/a", completed="yes")
    assert [place(caller), place(early), place(late)] == [1, 0, 2]
    assert early.post("echo", sdp="v=0", type="offer").is_success
    assert [place(caller), place(late)] == [1, 2]
