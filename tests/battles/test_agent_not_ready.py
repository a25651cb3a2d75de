import asyncio

import pytest

from arena.agents.protocol import RELAY_RATE
from arena.call.endings import Ending
from arena.record.writer import Recorder
from arena.results.queries import call_rows
from arena.review import process_call
from tests.support.dealing import deal, set_status


def not_ready(study, person):
    """The agent does not take call A, and the jobs after it are done."""

    async def record():
        recorder = Recorder(study.database.records.folder(call), RELAY_RATE)
        recorder.event("ended", ending=Ending.AGENT_NOT_READY, detail="")
        await recorder.sync()

    call = person.call("a", Ending.AGENT_NOT_READY, seconds=0)
    asyncio.run(record())
    process_call.process(study.database, study.study, call)
    return call


@pytest.mark.slow
@pytest.mark.parametrize("then", ["is not ready again", "goes down"])
def test_an_agent_does_not_escape_its_battle_by_not_taking_the_call(paid, then):
    study = paid()
    person = study.person(1)
    battle = deal(study, person)
    call = not_ready(study, person)
    assert person.state["battle"]["retry"] == "dropped"
    if then == "goes down":
        set_status(study, battle.agent_a, "unavailable")
        person.post("resume")
        person.post(f"battles/{battle.id}/answers/a", completed="no").raise_for_status()
        process_call.process(study.database, study.study, call)
    else:
        call = not_ready(study, person)
    person.call("b")
    person.post(f"battles/{battle.id}/vote", choice="b_much").raise_for_status()
    with study.database.read() as db:
        [row] = (row for row in call_rows(db) if row.id == call)
    assert (row.ending, row.verdict, row.counted) == ("agent_dropped", "failure", True)
