import csv

import pytest

from arena.call.endings import Ending
from tests.support.paid_study import Person
from tests.support.study_files import edit


@pytest.mark.slow
@pytest.mark.parametrize("ending", Ending)
def test_every_call_that_took_place_is_paid_whoever_broke_it(paid, ending):
    person = paid().person(1)
    person.post("battles")
    person.call("a", ending)
    untried = ending in (Ending.NOT_HEARD, Ending.NOT_CONNECTED)
    assert person["earned"] == ("0.00 GBP" if untried else "0.35 GBP")


@pytest.mark.slow
def test_nobody_is_paid_twice_and_pay_is_decided_apart_from_the_votes(paid, arena, tmp_path):
    study = paid()
    excluded, withheld, withdrawn = people = [study.person(number) for number in (1, 2, 3)]
    for person in people:
        person.battle()
    arena("participants", "exclude", "study", excluded["id"], "--reason", "Noisy.")
    arena("participants", "withhold-pay", "study", withheld["id"], "--reason", "A duplicate?")
    withdrawn.post("withdraw")
    link = study.operator.post("/api/invitations/from-file", content=b"name\n=Ann\n").json()
    invited = Person(study)
    invited.post("participants", invitation=link["invitations"][0]["link"].partition("=")[2])
    invited.agree(), invited.post("microphone-checked"), invited.battle()

    assert arena("pay", "study", "--new", "prolific", "--out", "missing/1.csv")[0] == 2
    arena("pay", "study", "--new", "prolific", "--out", "1.csv")
    first = (tmp_path / "1.csv").read_text()
    assert sorted(first.splitlines()) == [f"{1:024x},0.70", f"{3:024x},0.70"]
    assert "Nothing is owed" in arena("pay", "study", "--new", "prolific", "--out", "2.csv")[2]

    edit(study.folder / "study.yaml", "per_call: 0.35", "per_call: 1.1")
    study.restart()
    assert withheld["stage"] == "consent"  # The terms are part of what they agreed to.
    withheld.agree(), withheld.battle()
    arena("participants", "release-pay", "study", withheld["id"], "--reason", "No, two people.")
    batch = study.operator.post("/api/pay/batches", json={"format": "csv"}).json()
    rows = csv.DictReader(study.operator.get(f"/api/pay/batches/{batch['id']}").text.splitlines())
    assert {row["recruiting_id"]: row["amount"] for row in rows} == {
        f"{2:024x}": "2.90",
        "'=Ann": "0.70",
    }
    assert study.operator.get("/api/pay/batches/1").text == first
    now = arena("pay", "study", "--json")[1]
    assert (now["owed"], [b["amount"] for b in now["batches"]]) == ([], ["3.60", "1.40"])


@pytest.mark.slow
def test_someone_invited_without_a_name_is_paid_under_the_id_of_their_link(paid, arena, tmp_path):
    study = paid()
    arena("participants", "invite", "study", "--count", "1", "--out", "links.csv")
    [link] = csv.DictReader((tmp_path / "links.csv").read_text("utf-8-sig").splitlines())
    person = Person(study)
    person.post("participants", invitation=link["link"].partition("=")[2])
    person.agree(), person.post("microphone-checked"), person.battle()
    arena("pay", "study", "--new", "csv", "--out", "1.csv")
    [paid_row] = csv.DictReader((tmp_path / "1.csv").read_text().splitlines())
    [listed] = study.operator.get("/api/participants").json()["rows"]
    assert paid_row["recruiting_id"] == listed["recruiting_id"] == link["id"]
