"""Clip items with stored answers and no audio, for tests of which battles are dealt."""

import numpy as np
from sqlmodel import update

from arena.clips.audio import save
from arena.store.snapshots import store_scenario
from arena.store.tables import Annotation, Call, ClipPart
from tests.support.plugin.scripted_agents import tone

ITEMS = ["why_sky_blue", "four_tones", "whisper_back"]


def clip_settings(share):
    clips = {"share": share, "languages": ["en", "zh"]}
    return {"scenarios": ["new_patient_dental", *ITEMS], "clips": clips}


def answer_items(study, items, hertz=220):
    """Gives the items a recording, and each agent's answer to it."""
    for item in items:
        save(study.folder / f"clips/{item}.flac", np.frombuffer(tone(hertz, 1.2), "<i2"))
    study.restart()
    spans = {"instruction": [0, 1], "answer": [1, 2]}
    with study.database.write() as db:
        for item in study.study.clips_in_rotation:
            for agent in study.study.agents if item.id in items else ():
                scenario = store_scenario(db, item.scenario)
                call = Call(purpose="clip", scenario=scenario, variant="default", agent=agent.hash)
                db.add(call)
                db.flush()
                db.add(
                    Annotation(call_id=call.id, kind="clip", author="", version="", content=spans)
                )


def hear_all(study):
    with study.database.write() as db:
        db.exec(update(ClipPart).values(heard=True))
