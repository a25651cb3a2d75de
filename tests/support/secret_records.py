"""Records a call in which a secret is said, and reads all that a folder still holds."""

import asyncio

from arena.agents.protocol import RELAY_RATE
from arena.record.writer import Recorder
from arena.review import process_call
from tests.support.plugin.scripted_agents import tone


def record(study, call_id, secret, process=True):
    recorder = Recorder(study.database.records.folder(call_id), RELAY_RATE)
    recorder.event("transcript", speaker="caller", item="c", text=f"I am {secret}", start_ms=0)
    recorder.audio(tone(220, 1), tone(440, 1))
    recorder.event("ended", ending="hung_up", detail="")
    asyncio.run(recorder.sync())
    if process:
        process_call.process(study.database, study.study, call_id)


def stored(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
