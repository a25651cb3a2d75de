import io
import json

import numpy as np
import pytest
import soundfile
from sqlmodel import update

from arena.clips.audio import save
from arena.judges.board import study_boards
from arena.results.dataset import read_dataset
from arena.results.report.analysis import analyse
from arena.store.tables import ClipPart
from tests.support.paid_study import PaidStudy
from tests.support.phone import strongest_hertz
from tests.support.plugin.scripted_agents import tone
from tests.support.server import PLUGIN, scripted
from tests.support.virtual_call import VirtualClock

ITEMS = ["why_sky_blue", "four_tones", "whisper_back"]
# Within the range of voices, in which the acoustic judge can tell them apart.
HERTZ = {"low": 150, "high": 300}


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(PLUGIN)
    monkeypatch.setattr("arena.call.conversation.LoopClock", VirtualClock)
    agents = [scripted(name, hertz=hertz) for name, hertz in HERTZ.items()]
    study = PaidStudy(
        tmp_path / "study",
        monkeypatch,
        agents=[*agents, scripted("down", fails="account")],
        scenarios=["new_patient_dental", *ITEMS],
        clips={"share": 0.5, "languages": ["en", "zh"]},
        pay={"per_clip_battle": 0.1},
        battles_per_participant=None,
    )
    for item in ITEMS[:2]:
        save(study.folder / f"clips/{item}.flac", np.frombuffer(tone(220, 1.2), "<i2"))
    study.restart()
    return study


def listen(person, battle, part):
    """Gives the part's pitch, as if it had been played to its end."""
    path = f"/api/battles/{battle}/clip/{part}"
    wav = person.client.get(path).raise_for_status().content
    with person.study.database.write() as db:
        db.exec(update(ClipPart).where(ClipPart.began_at > 0).values(began_at=1))
    person.client.post(path).raise_for_status()
    return strongest_hertz(soundfile.read(io.BytesIO(wav))[0])


@pytest.mark.realtime
def test_answers_are_stored_once_heard_in_full_and_rated_apart(study, arena, tmp_path):
    status, first, _ = arena("clips", "answer", "study", "--json")
    assert (status, first["answered"], first["left"], first["without_audio"]) == (1, 4, 2, 1)
    assert arena("clips", "answer", "study", "--agent", "low", "--json")[1]["answered"] == 0

    people, texts = [study.person(number) for number in range(6)], set()
    for person in people:
        for _ in range(2):
            person.battle("both_bad")
            battle = person.post("battles").json()["battle"]
            texts.add(battle["clip"]["text"])
            path = f"battles/{battle['id']}"
            assert person.client.get(f"/api/{path}/clip/a").status_code == 409
            assert listen(person, battle["id"], "instruction") == 220
            pitch = listen(person, battle["id"], "a")
            assert person.post(f"{path}/clip/b").status_code == 409
            assert person.post(f"{path}/vote", choice="a_much").status_code == 409
            assert {pitch, listen(person, battle["id"], "b")} == set(HERTZ.values())
            assert not any(name in json.dumps(person.state) for name in ('"low"', '"high"'))
            person.post(f"{path}/vote", choice="a_much" if pitch == HERTZ["high"] else "b_much")
    assert any("妈、麻" in text for text in texts) and people[0]["earned"] == "0.20 USD"
    people[0].post("withdraw")

    with study.database.read() as db:
        results = analyse(read_dataset(db))
    clips = results.clips
    assert (results.votes, {round(s.rating.elo) for s in results.standings}) == (10, {1000})
    assert ([r.agent for r in clips.ratings.ratings], clips.votes) == (["high", "low"], 10)
    assert {
        level: ratings["high"].votes for level, ratings in clips.breakdown["level"].items()
    } == {
        "L1": 5,
        "L3": 5,
    }
    assert (clips.agreement.agreed, clips.agreement.calls, clips.position.votes) == (4, 4, 10)
    arena("export", "study", "--out", "out", "--format", "jsonl")
    for source in ("study", "out"):
        arena("report", source, "--out", f"{source}-report")
    html = (tmp_path / "study-report/report.html").read_text()
    assert "Clip battles" in html and html == (tmp_path / "out-report/report.html").read_text()

    judged = arena(
        "judge", "battles", "study", "--judge", "acoustic", "--target", "higher", "--json"
    )
    assert judged[0] == 0
    page = study.operator.get("/operator/judges").text
    assert "in clip battles" in page and page.index(">high") < page.index(">low")
    with study.database.read() as db:
        [board] = study_boards(db)
    elo = {rating.agent: rating.elo for rating in board.model_labelled.ratings}
    assert elo["high"] > elo["low"] + 100
