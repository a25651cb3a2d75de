import asyncio
import json
import time
from collections import Counter

import pytest

from arena.battles import steps
from arena.call.endings import Ending
from arena.catalog.settings.review_settings import ReviewSettings
from arena.people import privacy
from arena.results.sample import without_small_groups
from arena.review.examiner import Examiner
from arena.store.outcomes import annotate
from arena.store.tables import Call, Lease
from tests.support.paid_study import QUESTION, Person, from_prolific
from tests.support.secret_records import record, stored
from tests.support.study_files import edit


@pytest.mark.slow
def test_erasure_leaves_no_byte_of_what_was_said_and_refits(paid):
    study = paid(battles_per_participant=9)
    leaver, stayer, operator = study.person(1), study.person(2), study.operator
    for person, secret in ((leaver, "quetzal"), (stayer, "axolotl")):
        for call in (calls := person.battle(comment=f"{secret} thinks so")):
            record(study, call, secret)
        operator.post(f"/api/reviews/{calls[0]}", json={"decision": "deviation", "reason": secret})
    [found, _] = operator.get("/api/calls", params={"words": "I AM quetzal"}).json()["rows"]
    assert "2 blind votes" in operator.get("/leaderboard").text
    leaver.post("battles")
    running = leaver.call("a", ending=None)
    assert b"quetzal" in stored(study.database.folder)

    leaver.post("withdraw")
    assert "1 blind vote" in operator.get("/leaderboard").text
    assert operator.get(f"/api/calls/{found['id']}/audio").status_code == 404
    # The call that was running ends, and the work on it, only after the erasure.
    with study.database.write() as db:
        steps.end_call(db, running, Ending.LEFT, "quetzal", 5)
        annotate(db, found["id"], "model:late", "1", caller_transcript={"parts": [[0, "quetzal"]]})
    record(study, running, "quetzal")
    privacy.remove_erased_records(study.database)
    left = stored(study.database.folder)
    assert (b"quetzal" in left, b"axolotl" in left) == (False, True)
    assert len(list((study.database.folder / "records").iterdir())) == 2
    assert (leaver["stage"], leaver["earned"]) == ("withdrawn", "1.05 GBP")


@pytest.mark.slow
def test_audio_expires_as_promised_even_if_the_schedule_is_lengthened(paid, arena, monkeypatch):
    study = paid()
    old, new = study.person(1).battle()
    record(study, old, "one"), record(study, new, "two")
    with study.database.write() as db:
        db.get(Call, new).audio_until += 5 * 86_400
    edit(study.folder / "study.yaml", "audio_days: 30", "audio_days: forever")
    assert arena("study", "expire", "study", "--json")[1] == {"calls": 0}
    monkeypatch.setattr(time, "time", lambda now=time.time(): now + 31 * 86_400)  # noqa: B008
    assert arena("study", "expire", "study", "--json")[1] == {"calls": 1}
    files = [sorted(p.name for p in study.database.records.folder(c).iterdir()) for c in (old, new)]
    assert files == [["events.jsonl"], ["audio.flac", "events.jsonl"]]
    page = study.operator.get(f"/operator/calls/{old}").text
    assert "audio has expired" in page and "I am one" in page


@pytest.mark.slow
def test_a_lost_record_does_not_bar_the_review_queue(paid):
    study = paid()
    lost, kept = sorted(study.person(1).battle())
    record(study, lost, "one"), record(study, kept, "two")
    with study.database.write() as db:
        db.get(Call, lost).needs_reviewer = db.get(Call, kept).needs_reviewer = True
    study.database.records.delete(lost)
    page = study.operator.get("/operator/review").raise_for_status().text
    assert "cannot be played" in page and f"?after={lost}" in page
    assert f'data-call="{kept}"' in study.operator.get(f"/operator/review?after={lost}").text


@pytest.mark.slow
def test_exports_describe_the_sample_without_recruiting_ids(paid, arena, tmp_path):
    study = paid(screening={"questionnaire": [QUESTION | {"accept": ["Yes"]}]})
    study.operator.post("/api/invitations/from-file", content=b"email\nsomeone@example.org\n")
    people = [Person(study) for _ in range(5)]
    for number, person in enumerate(people):
        person.post("participants", **from_prolific(0xFEEDFACE0 + number))
        person.agree(may_publish=number == 0) if number < 4 else person.post("decline")
    calls = []
    for person, answer in zip(people, ["Yes", "Yes", "Yes", "No"], strict=False):
        person.answer([answer]), person.post("microphone-checked")
    for person in people[:2]:
        calls.append(person.battle())
        record(study, calls[-1][0], "fine")

    arena("export", "study", "--out", "out", "--records", "--with-expectations")
    arena("export", "study", "--out", "release", "--records", "--release", "--format", "jsonl")
    arena("report", "study", "--out", "out/report")
    everything = stored(tmp_path / "out") + stored(tmp_path / "release")
    assert b"feedface" not in everything and b"someone@" not in everything
    assert [path.name for path in (tmp_path / "release/records").iterdir()] == calls[0][:1]
    assert (tmp_path / "release/answers.jsonl").read_text() == ""
    sample = map(json.loads, (tmp_path / "out/sample.jsonl").read_text().splitlines())
    assert {row["group"]: row["people"] for row in sample if row["people"]} == {
        "Invited by link": 1,
        "Enrolled": 5,
        "Consented": 4,
        "Did not consent": 1,
        "Screened out: questionnaire": 1,
        "No vote yet, or dropped out": 1,
        "Analysed": 2,
        "Too few to show": 2,
    }


@pytest.mark.parametrize(
    ("counts", "shown"),
    [
        ({"a": 9, "b": 5}, [("a", 9), ("b", 5)]),
        ({"a": 9, "b": 3, "c": 2}, [("a", 9), ("Other answers, pooled", 5)]),
        ({"a": 9, "b": 6, "c": 1}, [("a", 9), ("Other answers, pooled", 7)]),
        ({"a": 40, "b": 1}, [("Too few to show", 41)]),
    ],
)
def test_no_small_group_can_be_worked_out_from_the_total(counts, shown):
    assert without_small_groups(Counter(counts)) == shown


@pytest.mark.slow
def test_erasure_waits_for_no_reader_and_takes_a_crashed_call_with_it(paid):
    study = paid()
    person = study.person(1)
    person.battle(comment="quetzal")
    person.post("battles")
    crashed = person.call("a", ending=None)
    record(study, crashed, "quetzal", process=False)
    with study.database.write() as db:
        db.get(Lease, crashed).expires_at = 0
    with study.database.read() as reader:
        reader.get(Call, crashed)
        assert not privacy.erase(study.database, "operator", person["id"])
    assert privacy.remove_erased_records(study.database)
    assert (b"quetzal" in stored(study.database.folder), person["earned"]) == (False, "1.05 GBP")


@pytest.mark.slow
def test_a_vendor_that_was_added_after_a_call_does_not_get_it(paid):
    study = paid()
    record(study, call := study.person(1).battle()[0], "here")
    endpoint = {"use": "openai", "model": "m", "base_url": "http://127.0.0.1:1/v1"}
    examiner = Examiner(
        study.database, ReviewSettings(transcriber=endpoint), {}, {"transcriber": ["Acme"]}
    )
    asyncio.run(examiner.examine(call))  # Nothing listens there, so a request would raise.
    with study.database.read() as db:
        assert db.get(Call, call).examined
