"""No restore pays anyone twice, or brings anyone back."""

import io
import shutil
import time
import zipfile
from pathlib import Path

import openpyxl
import pytest

from arena.base.problems import Outage
from arena.battles import steps
from arena.call.endings import Ending
from arena.operations.batch_files import read_batch_file
from arena.people import pay, privacy
from arena.people.ledger import ledger
from arena.store.database import Database
from arena.store.records import Records
from arena.store.tables import Call, Earning
from tests.support.paid_study import QUESTION, Person, from_prolific
from tests.support.secret_records import record, stored
from tests.support.services import set_variables
from tests.support.study_files import edit

RELEASED = Path(__file__).parents[1] / "released/1/backup.zip"

# Each restore needs a database of its own, so the test with replicas sets up PostgreSQL itself.
pytestmark = pytest.mark.sqlite_only


@pytest.fixture
def study(paid, arena):
    """Two people have earned 0.70 each, and `b.zip` says that it is owed."""
    study = paid(battles_per_participant=9)
    study.people = [study.person(1), study.person(2)]
    for person, secret in zip(study.people, ("quetzal", "axolotl"), strict=True):
        record(study, person.battle(comment=secret)[0], secret, process=False)
    back_up(arena, "study", "b.zip")
    return study


def back_up(arena, folder, out):
    assert arena("backup", folder, "--out", out, "--json")[1]["backup"] == out


def restore(arena, folder, backup="b.zip"):
    return arena("restore", backup, folder, "--json")[1]


def new_batch(arena, folder, out, format_="prolific"):
    """The file's lines, or the refusal."""
    status, _, error = arena("pay", folder, "--new", format_, "--out", out)
    return error if status else sorted(Path(out).read_text().splitlines())


def standing(arena, folder):
    now = arena("pay", folder, "--json")[1]
    return [part["amount"] for part in now["owed"]], {b["id"]: b["amount"] for b in now["batches"]}


def lose_data(study):
    study.database.engine.dispose()
    shutil.rmtree(study.folder / "data")


def lose_all(study):
    study.database.engine.dispose()
    shutil.rmtree(study.folder)


def earn(folder, participant, earned_by="more"):
    with Database(Path(folder)).write() as db:
        fields = {"amount": 10, "currency": "GBP", "is_due": True}
        db.add(Earning(participant_id=participant, earned_by=earned_by, **fields))


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["study", "new"])
def test_a_restore_knows_the_later_batches_and_erasures(study, arena, folder):
    leaver, stayer = (person["id"] for person in study.people)
    first = new_batch(arena, "study", "1.csv")
    study.people[0].post("withdraw")
    lose_data(study)
    found = restore(arena, folder)
    assert (found["batches"], found["erased"], found["unreconciled"]) == ([1], [leaver], None)
    assert "Nothing is owed" in new_batch(arena, folder, "again.csv")
    arena("pay", folder, "--again", "1", "--out", "again.csv")
    assert sorted(Path("again.csv").read_text().splitlines()) == first
    left = stored(Path(folder))
    assert (b"quetzal" in left, b"axolotl" in left) == (False, True)
    assert f"{1:024x}".encode() not in stored(Path(folder, "ledger"))
    log = {row["action"] for row in arena("study", "log", folder, "--json")[1]["rows"]}
    assert {"restored a backup", "put back a pay batch", "erased"} <= log
    earn(folder, stayer)
    assert new_batch(arena, folder, "2.csv") == [f"{2:024x},0.10"]
    assert standing(arena, folder) == ([], {1: "1.40", 2: "0.10"})


@pytest.mark.slow
@pytest.mark.parametrize("evidence", ["ledger", "prolific", "csv"])
def test_what_fell_due_or_was_earned_after_the_backup_is_paid_once(paid, arena, evidence):
    study = paid(screening={"questionnaire": [QUESTION]})
    caller, newcomer, stranger = (Person(study) for _ in range(3))
    for number, person in enumerate((caller, newcomer)):
        person.post("participants", **from_prolific(number)), person.agree()
    caller.answer(["Yes"]), caller.post("microphone-checked"), caller.post("battles")
    running, late = caller.call("a", ending=None), newcomer["id"]
    back_up(arena, "study", "early.zip")
    with study.database.write() as db:
        steps.end_call(db, running, Ending.HUNG_UP, "", 60)
    newcomer.answer(["Yes"])
    stranger.post("participants", **from_prolific(7)), stranger.agree(), stranger.answer(["Yes"])
    back_up(arena, "study", "late.zip")
    new_batch(arena, "study", "1.csv", "csv" if evidence == "csv" else "prolific")
    (lose_data if evidence == "ledger" else lose_all)(study)

    restore(arena, "study", "early.zip")
    if evidence != "ledger":
        assert arena("reconcile", "study", "1.csv", "--yes")[0] == 0
    with (database := Database(study.folder)).write() as db:
        steps.end_call(db, running, Ending.SERVER_FAULT, "", 0)
        if evidence == "ledger":  # A file does not say what its sums were for.
            pay.earn(db, late, "screening", study.study.settings.pay, "screening")
    assert standing(arena, "study") == ([], {1: "0.95"})
    assert arena("pay", "study", "--json")[1]["batches"][0]["lost_people"] == 1
    database.engine.dispose()

    # The later backup knows the stranger, whom the earlier one had lost.
    lose_data(study)
    restore(arena, "study", "late.zip")
    assert standing(arena, "study") == ([], {1: "0.95"})


@pytest.mark.slow
def test_a_second_restore_knows_what_the_first_has_paid_and_so_does_the_original(study, arena):
    person = study.people[0]["id"]
    arena("participants", "erase", "study", person, "--yes")
    restore(arena, "second")
    assert len(new_batch(arena, "second", "1.csv")) == 2
    assert (restore(arena, "third")["batches"], standing(arena, "third")[0]) == ([1], [])
    assert "Nothing is owed" in new_batch(arena, "study", "2.csv")
    shutil.rmtree("second")
    assert "second is gone" in restore(arena, "fourth")["unreconciled"]["cause"]


@pytest.mark.slow
@pytest.mark.parametrize("route", ["console", "command"])
def test_withheld_pay_and_removed_accounts_outlast_a_restore(study, arena, route):
    held, freed = (person["id"] for person in study.people)

    def decide(who, decision):
        if route == "console":
            body = {"decision": decision, "reason": "a secret reason"}
            study.operator.post(f"/api/participants/{who}/decision", json=body).raise_for_status()
        else:
            arena("participants", decision.replace("_", "-"), "study", who, "--reason", "a secret")

    for name in ("Ann", "Bo"):
        arena("accounts", "add", "study", name, "--role", "operator")
    decide(freed, "withhold_pay")
    back_up(arena, "study", "later.zip")
    if route == "console":
        study.operator.post("/api/accounts/remove", json={"name": "Ann"})
    else:
        arena("accounts", "remove", "study", "Ann")
    restore(arena, "trial", "later.zip")
    assert [row["name"] for row in arena("accounts", "list", "trial", "--json")[1]["rows"]] == [
        "Bo"
    ]
    decide(freed, "release_pay"), decide(held, "release_pay"), decide(held, "withhold_pay")
    lose_data(study)
    restore(arena, "study", "later.zip")
    assert b"a secret" not in stored(Path("study/ledger"))
    arena("reconcile", "study", "--yes")
    assert new_batch(arena, "study", "1.csv") == [f"{2:024x},0.70"]


@pytest.mark.slow
def test_a_restore_into_the_old_folder_deletes_the_later_records_and_says_so(study, arena):
    later = study.people[0].battle()[0]
    record(study, later, "pangolin", process=False)
    (notes := Path("study/data/records/notes.txt")).write_text("mine")
    study.database.engine.dispose()
    study.database.path.unlink()
    assert restore(arena, "study")["deleted_records"] == [later]
    left = stored(Path("study"))
    assert (b"pangolin" in left, b"quetzal" in left, notes.exists()) == (False, True, True)
    log = arena("study", "log", "study", "--json")[1]["rows"]
    assert "deleted records that the backup lacks" in [row["action"] for row in log]


@pytest.mark.services
def test_a_restore_asks_before_it_deletes_later_records_in_a_bucket(
    study, arena, storage, monkeypatch, tmp_path
):
    later = study.people[0].battle()[0]
    record(study, later, "pangolin", process=False)
    variables = storage.bucket()
    for folder in (study.folder, tmp_path / "new"):
        set_variables(folder, variables)
    assert arena("move", "study")[0] == 0
    before = set(storage.keys(variables))
    monkeypatch.setattr("sys.stdin", io.StringIO("n\n"))
    status, _, error = arena("restore", "b.zip", "new")
    assert (status, "1 call" in error, set(storage.keys(variables))) == (1, True, before)
    assert arena("restore", "b.zip", "new", "--yes", "--json")[1]["deleted_records"] == [later]
    gone = before - set(storage.keys(variables))
    assert gone == {key for key in before if later in key} and len(gone) == 2


@pytest.mark.slow
def test_a_trial_restore_does_not_stop_the_original(study, arena):
    assert restore(arena, "trial")["unreconciled"]
    shutil.rmtree("trial")
    assert len(new_batch(arena, "study", "1.csv")) == 2


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["is gone", "is a copy", "damaged", "newer than the backup"])
def test_a_ledger_that_proves_nothing_stops_batches_until_they_are_reconciled(study, arena, fault):
    person, other = (person["id"] for person in study.people)
    if fault == "is a copy":
        study.people[0].post("withdraw")  # So that the copy is newer than the backup.
    shutil.copytree("study/ledger", "copy")
    new_batch(arena, "study", "1.csv")
    lose_data(study)
    [file] = Path("study/ledger").glob("*/batch-*")
    if fault == "damaged":
        file.write_text(file.read_text()[:40])
    elif fault == "newer than the backup":
        file.unlink()
    else:
        shutil.rmtree("study/ledger")
        if fault == "is a copy":
            shutil.copytree("copy", "study/ledger")
    assert fault in restore(arena, "study")["unreconciled"]["cause"]
    assert "arena reconcile" in new_batch(arena, "study", "2.csv")
    assert not Path("2.csv").exists()

    # Neither a newer entry nor another backup and restore makes the doubt go away.
    arena("participants", "erase", "study", other, "--yes")
    back_up(arena, "study", "held.zip")
    assert restore(arena, "a")["unreconciled"] and restore(arena, "b", "held.zip")["unreconciled"]

    done = arena("reconcile", "study", "1.csv", "--erased", person, "--yes", "--json")[1]
    assert ([batch["amount"] for batch in done["batches"]], done["owed"]) == (["1.40"], [])
    assert b"quetzal" not in stored(Path("study"))
    assert f"{1:024x}".encode() not in stored(Path("study/ledger"))
    earn("study", other)
    assert new_batch(arena, "study", "2.csv") == [f"{2:024x},0.10"]


@pytest.mark.slow
def test_the_pay_page_says_what_to_do_and_work_since_the_restore_stays_owed(study, arena):
    study.people[0].battle()
    assert new_batch(arena, "study", "1.csv")[0].endswith("1.40")
    lose_data(study)
    shutil.rmtree("study/ledger")
    restore(arena, "study")
    study.restart()
    page = study.operator.get("/operator/pay").text
    assert "arena reconcile" in page and "Make a plain CSV batch" not in page
    assert study.operator.post("/api/pay/batches", json={"format": "csv"}).status_code == 409
    study.people[0].battle()
    for _ in range(2):
        assert arena("reconcile", "study", "1.csv", "--yes")[0] == 0
        assert standing(arena, "study") == (["0.70"], {1: "2.10"})
    assert "arena reconcile" not in study.operator.get("/operator/pay").text


@pytest.mark.slow
def test_reconciling_asks_first_and_takes_the_old_folder(study, arena, monkeypatch):
    new_batch(arena, "study", "1.csv")
    study.database.engine.dispose()
    Path("study").rename("broken")
    assert restore(arena, "study")["unreconciled"]
    monkeypatch.setattr("sys.stdin", io.StringIO("n\n"))
    status, _, shown = arena("reconcile", "study", "broken")
    assert (status, "1.40" in shown, standing(arena, "study")) == (1, True, (["1.40"], {}))
    assert "holds no ledger" in arena("reconcile", "study", ".", "--yes")[2]
    assert arena("reconcile", "study", "broken", "1.csv", "--yes")[0] == 0
    assert standing(arena, "study") == ([], {1: "1.40"})


def test_a_batch_that_comes_as_its_file_and_then_from_the_ledger_is_one(study, arena):
    new_batch(arena, "study", "1.csv")
    Path("study").rename("broken")
    restore(arena, "new")
    for evidence in ("1.csv", "broken"):
        assert arena("reconcile", "new", evidence, "--yes")[0] == 0
        assert standing(arena, "new") == ([], {1: "1.40"})


@pytest.mark.slow
def test_a_file_that_equals_an_earlier_batch_is_not_guessed_at(study, arena):
    first = new_batch(arena, "study", "1.csv")
    for person in study.people:
        person.battle()
    back_up(arena, "study", "later.zip")
    assert new_batch(arena, "study", "2.csv") == first
    lose_all(study)
    restore(arena, "new", "later.zip")
    assert "pays the same as batch 1" in arena("reconcile", "new", "2.csv", "--yes")[2]
    assert arena("reconcile", "new", "1.csv", "2.csv", "--yes")[0] == 0
    assert standing(arena, "new") == ([], {1: "1.40", 2: "1.40"})


@pytest.mark.slow
def test_batch_files_as_people_keep_them(study, arena):
    restore(arena, "new")
    for text, cause in (
        (f"{1:024x},0.70\n{2:024x},lots\n", "line 2: has no amount"),
        ("name,link,id\n", "line 1: is no `id,amount` line"),
        ("batch,participant,amount,currency\n1,Ann,0.70,GBP\n", "line 2: lacks"),
        ("", "is empty"),
    ):
        Path("paid.csv").write_text(text)
        status, _, error = arena("reconcile", "new", "paid.csv", "--yes")
        assert (status, cause in error) == (2, True), error
    assert "arena reconcile" in new_batch(arena, "new", "1.csv")
    # From a spreadsheet, in which the second person's pay was cut.
    text = f"{1:024x};0,7;\r\n\r\n{2:024x};0,5;\r\nTotal;1,2;\r\n"
    Path("paid.csv").write_text(text, encoding="utf-8-sig")
    assert arena("reconcile", "new", "paid.csv", "--yes")[0] == 0
    assert standing(arena, "new") == (["0.20"], {1: "1.20"})
    assert new_batch(arena, "new", "2.csv") == [f"{2:024x},0.20"]


def test_a_batch_file_that_was_saved_as_a_workbook(tmp_path):
    book, payee = openpyxl.Workbook(), "ab" * 10
    header = ["batch", "participant", "amount", "currency"]
    for cells in (["Paid in May"], header, [3, payee, 0.7, "GBP"], ["Total", None, 0.7]):
        book.active.append(cells)
    book.save(path := tmp_path / "paid.xlsx")
    assert read_batch_file(path) == (path, "csv", [(payee, "", 70)], 3, "GBP")


@pytest.mark.slow
def test_no_file_leaves_before_the_ledger_has_its_batch(study, arena, monkeypatch):
    def fail(*_):
        raise Outage("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr("arena.people.ledger.places.InFolder.put", fail)
        assert "Batch 1 is made" in new_batch(arena, "study", "1.csv")
        assert study.operator.get("/api/pay/batches/1").status_code == 503
        assert not privacy.erase(study.database, "operator", person := study.people[0]["id"])
    assert not Path("1.csv").exists()
    assert study.operator.get("/api/pay/batches/1").status_code == 200
    lose_data(study)
    found = restore(arena, "study")
    assert (found["batches"], found["erased"]) == ([1], [person])


@pytest.mark.slow
def test_a_study_from_before_the_ledger_gets_one_and_its_backup_is_doubted(
    paid, arena, monkeypatch
):
    study = paid()
    study.person(1).battle()
    with monkeypatch.context() as patch:
        patch.setattr(ledger, "save", lambda *_, **__: None)
        back_up(arena, "study", "b.zip")
        new_batch(arena, "study", "1.csv")
    assert restore(arena, "new")["unreconciled"]
    arena("study", "expire", "study")  # As a server does each minute.
    lose_data(study)
    found = restore(arena, "study")
    assert (found["batches"], "kept no ledger" in found["unreconciled"]["cause"]) == ([1], True)

    assert restore(arena, "released", str(RELEASED))["unreconciled"]
    assert "arena reconcile" in new_batch(arena, "released", "2.csv", "csv")
    assert arena("reconcile", "released", "--yes")[0] == 0
    assert "Nothing is owed" in new_batch(arena, "released", "2.csv", "csv")


@pytest.mark.services
def test_the_ledger_is_in_the_bucket_for_every_replica(study, arena, postgres, storage, tmp_path):
    leaver, stayer = (person["id"] for person in study.people)
    study.database.engine.dispose()
    with postgres.database() as lost, postgres.database() as new:
        variables = storage.bucket()
        set_variables(study.folder, variables | {"ARENA_DATABASE_URL": lost})
        assert arena("move", "study")[0] == 0
        back_up(arena, "study", "hosted.zip")
        shutil.copytree("study", "replica", ignore=shutil.ignore_patterns("data", "ledger"))
        new_batch(arena, "replica", "1.csv")
        arena("participants", "erase", "replica", leaver, "--yes")
        shutil.rmtree("replica")

        set_variables(tmp_path / "new", variables | {"ARENA_DATABASE_URL": new})
        found = restore(arena, "new", "hosted.zip")
        assert (found["batches"], found["erased"], found["unreconciled"]) == ([1], [leaver], None)
        assert len([key for key in storage.keys(variables) if key.endswith(".jsonl")]) == 1
        earn("new", stayer)
        assert new_batch(arena, "new", "2.csv") == [f"{2:024x},0.10"]
        assert standing(arena, "new") == ([], {1: "1.40", 2: "0.10"})
    # A backup from before the move learns of the bucket, which it cannot reach.
    assert "s3://" in restore(arena, "laptop")["unreconciled"]["cause"]


@pytest.mark.slow
def test_a_backup_that_an_erasure_overtakes_holds_nothing_of_them(study, arena, monkeypatch):
    files, waiting = Records.files, [study.people[0]]

    def read_and_then_erase(*arguments):
        found = files(*arguments)
        if b"quetzal" in found.get("events.jsonl", b""):
            waiting.pop().post("withdraw")
        return found

    monkeypatch.setattr(Records, "files", read_and_then_erase)
    back_up(arena, "study", "during.zip")
    shutil.unpack_archive("during.zip", "unpacked")
    held = stored(Path("unpacked"))
    assert (waiting, b"quetzal" in held, b"axolotl" in held) == ([], False, True)


@pytest.mark.slow
@pytest.mark.parametrize("cause", ["the promised time", "a lowered setting"])
def test_no_backup_or_restore_keeps_audio_past_its_time(study, arena, monkeypatch, cause):
    def audio(names):
        return sum(Path(name).stem == "audio" for name in names)

    days = 31 if cause == "the promised time" else 3
    edit(study.folder / "study.yaml", "audio_days: 30", f"audio_days: {99 if days > 30 else 2}")
    monkeypatch.setattr(time, "time", lambda now=time.time(): now + days * 86_400)  # noqa: B008
    back_up(arena, "study", "later.zip")
    assert [audio(zipfile.ZipFile(name).namelist()) for name in ("b.zip", "later.zip")] == [2, 0]
    lose_data(study)
    restore(arena, "study")
    assert audio(Path("study/data").rglob("*")) == 0
    assert len(calls := list(Path("study/data").rglob("events.jsonl"))) == 2
    with Database(study.folder).read() as db:
        assert db.get_one(Call, calls[0].parent.name).kept == "events"


@pytest.mark.slow
@pytest.mark.parametrize("route", ["console", "command", "broken YAML", "their own", "restore"])
def test_an_earned_code_outlasts_erasure(paid, arena, route):
    study = paid(
        battles_per_participant=1, screening={"questionnaire": [QUESTION | {"accept": ["Yes"]}]}
    )
    people = finished, screened_out, _ = [Person(study) for _ in range(3)]
    for number, person in enumerate(people):
        person.post("participants", **from_prolific(number)), person.agree()
    back_up(arena, "study", "b.zip")
    finished.answer(["Yes"]), finished.post("microphone-checked"), finished.battle()
    screened_out.answer(["No"])
    if route == "broken YAML":
        (study.folder / "agents.yaml").write_text("agents: [")
    for person in people * 2:
        if route == "their own":
            person.post("withdraw")
        elif route == "console":
            study.operator.post(f"/api/participants/{person['id']}/erase")
        else:
            arena("participants", "erase", "study", person["id"], "--yes")
    if route == "restore":
        lose_data(study)
        restore(arena, "study")
        study.restart()
    assert {person["stage"] for person in people} == {"withdrawn"}
    assert [person["completion"]["code"] for person in people] == ["DONE1", "OUT2", "NO3"]


@pytest.mark.slow
def test_a_file_that_pays_nobody_known_is_taken_only_after_asking(study, arena, monkeypatch):
    restore(arena, "new")
    Path("right.csv").write_text(f"{1:024x},0.70\n")
    Path("other.csv").write_text(f"{8:024x},0.70\n{9:024x},0.70\n")
    status, _, error = arena("reconcile", "new", "right.csv", "other.csv", "--yes")
    assert (status, "other.csv: has no id that matches" in error) == (2, True)
    assert standing(arena, "new") == (["1.40"], {})
    assert "arena reconcile" in new_batch(arena, "new", "1.csv")
    # Its people may all have joined after the backup, which only the operator knows.
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
    assert arena("reconcile", "new", "other.csv")[0] == 0
    assert arena("pay", "new", "--json")[1]["batches"][0]["lost_people"] == 2
