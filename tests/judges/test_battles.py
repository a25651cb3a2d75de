import asyncio
import json

import numpy as np
import pytest
from sqlmodel import select

from arena.catalog.study import load_study
from arena.judges.board import study_boards
from arena.people import consent, privacy
from arena.record import layout
from arena.store.tables import Annotation, Battle, Call, Vote
from tests.support.stored_calls import open_database, store_battle

QUOTE = "The caller said: my own secret words."


@pytest.fixture
def stored(study_folder):
    """Three battles, each won by A. The last participant was never told about Acme."""
    study = load_study(study_folder)
    database = open_database(study)
    calls = [asyncio.run(store_battle(study, database, seconds=6)) for _ in range(3)]
    told = study.settings.consent.model_copy(update={"vendors": ("Acme",)})
    told = study.model_copy(
        update={"settings": study.settings.model_copy(update={"consent": told})}
    )
    with database.write() as db:
        people = db.exec(select(Battle.participant_id).order_by(Battle.created_at)).all()
        for person, shown in zip(people, (told, told, study), strict=True):
            consent.give(db, shown, person, consent.form(shown)["version"], False)
    return database, people, calls


@pytest.fixture
def judge(arena, hosted, study_folder):
    hosted.reply = lambda *_: json.dumps({"reason": QUOTE, "verdict": "first"})
    options = ("--judge", hosted.file, "--max-cost", "5", "--json")
    return lambda *more: arena("judge", "battles", str(study_folder), *options, *more)[1]


def judgements(database):
    with database.read() as db:
        return db.exec(select(Annotation).where(Annotation.kind == "judgement")).all()


@pytest.mark.slow
def test_only_those_who_agreed_are_heard_and_blindly(stored, judge, hosted, arena, study_folder):
    database, _, calls = stored
    found = judge()
    assert found["judged"] == 2
    assert found["skipped"] == {"its participant has not agreed to Acme hearing it": 1}
    assert {row.call_id for row in judgements(database)} == {*calls[0], *calls[1]}
    names = [agent.name for agent in load_study(study_folder).agents]
    for request in hosted.requests:
        assert "The caller's goal" in request["text"]
        assert not any(name in request["text"] for name in names)
        # The agent speaks in the first second, and the caller in the next two.
        assert all(np.abs(part).max() > 0.05 for part in np.split(request["sounds"][0][:48_000], 2))
    assert judge()["cached"] == 2 and len(hosted.requests) == 4
    assert judge("--criterion", "The agent sounds warm.")["judged"] == 2

    # What stays on this machine needs no vendor's name, and lost or expired audio is passed over.
    (database.records.folder(calls[0][1]) / layout.AUDIO_FILE).unlink()
    with database.write() as db:
        db.get_one(Call, calls[1][0]).audio_until = 1
    local = ("--judge", "acoustic", "--target", "louder", "--json")
    found = arena("judge", "battles", str(study_folder), *local)[1]
    assert (found["judged"], list(found["skipped"].values())) == (1, [2])
    with database.read() as db:
        assert len(study_boards(db)) == 3


@pytest.mark.slow
def test_erasure_leaves_no_quote_even_during_a_run(stored, judge, hosted, tmp_path):
    database, people, _ = stored
    hosted.write_settings(tmp_path / "judge.yaml", hosted.url, max_concurrent_requests=1)
    reply = hosted.reply

    def withdraw_during_the_second_answer(*sounds):
        if len(hosted.requests) == 2:
            assert len(judgements(database)) == 1
            for person in people:
                privacy.erase(database, "test", person)
        return reply(*sounds)

    hosted.reply = withdraw_during_the_second_answer
    assert judge()["judged"] == 0 and len(hosted.requests) == 2
    assert judgements(database) == []
    assert not any(QUOTE.encode() in p.read_bytes() for p in tmp_path.rglob("*") if p.is_file())


@pytest.mark.slow
def test_the_board_is_marked_and_leaves_the_votes_alone(
    stored, judge, arena, study_folder, tmp_path
):
    command = ("judge", "board", str(study_folder), "--out", "out")
    assert "run `arena judge battles` first" in arena(*command)[2]
    judge("--criterion", "<b>Warm</b>")
    [board] = arena(*command, "--json")[1]["boards"]
    # Always the first, so each battle is a draw. The people chose A.
    assert {round(rating["elo"]) for rating in board["model_labelled"]["ratings"]} == {1000}
    assert [board["audit"][key] for key in ("pairs", "first_rate", "accuracy")] == [2, 1, 0.5]
    assert board["assisted"]["ratings"] == board["people"]["ratings"]
    page = (tmp_path / "out/board.html").read_text()
    assert "Model-labelled" in page and "heard 2 of 3 battles" in page
    assert "&lt;b&gt;Warm" in page and QUOTE not in page
    with stored[0].read() as db:
        assert [vote.source for vote in db.exec(select(Vote))] == ["participant"] * 3
