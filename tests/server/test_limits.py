import contextlib

import pytest

from arena.capacity.limits import charge
from arena.store.tables import Call
from tests.support.phone import Participant, Phone
from tests.support.plugin.scripted_agents import tone
from tests.support.server import OPERATOR, make_study, scripted, serving, wait_for

pytestmark = pytest.mark.server

SPEECH = tone(220, 1.2)


async def dial(participant, side):
    async with contextlib.aclosing(Phone()) as phone:
        return await phone.dial(participant.client, participant.path(f"calls/{side}"))


async def test_an_agents_lines_and_the_spending_cap(tmp_path):
    limits = {"max_concurrent_calls": 1, "prices": {"minutes": 600}}
    agents = [scripted("one") | limits, scripted("two") | limits]
    # Three battles can begin, each reckoned at 6,000.
    with serving(make_study(tmp_path / "study", agents, spending_cap=15_000)) as server:
        # Of three battles between two agents, two must begin with the same one.
        people = [await Participant(server).join() for _ in range(3)]
        async with contextlib.AsyncExitStack() as stack:
            phones = [await stack.enter_async_context(contextlib.aclosing(Phone())) for _ in people]
            statuses = [
                (await phone.dial(person.client, person.path("calls/a"))).status_code
                for phone, person in zip(phones, people, strict=True)
            ]
            assert 503 in statuses
            assert len({call.agent for call in server.calls()}) == statuses.count(200)
            await phones[0].say(SPEECH)
        call = server.graded_calls()[0]
        assert call.cost == pytest.approx(10 * call.seconds)

        with server.database.write() as db:
            charge(db, db.get_one(Call, call.id), 15_000)
        assert "has ended" in server.client().post("/api/participants").json()["detail"]
        assert (await dial(people[statuses.index(503)], "a")).status_code == 200
        assert "of a cap of 15000.00" in server.client(headers=OPERATOR).get("/operator").text


async def test_an_empty_account_voids_the_battle_and_takes_the_agent_out_of_rotation(tmp_path):
    agents = [scripted(name, fails="account") for name in ("one", "two")]
    with serving(make_study(tmp_path / "study", agents)) as server:
        participant = await Participant(server).join()
        steps = []
        while server.agents()["status"] == "ready":
            await participant.next_battle()
            async with participant.call("a") as phone:
                await phone.say(SPEECH)
                steps.append((await participant.after_call())["step"])
            calls = server.graded_calls()
            if max(sum(c.agent == call.agent for c in calls) for call in calls) == 3:
                wait_for(lambda: server.agents()["status"] == "unavailable")
        assert steps[:3] == ["call", "void", "call"]
        assert {(c.ending, c.verdict) for c in calls} == {("account_problem", "unverifiable")}
        assert "Out of rotation" in server.client(headers=OPERATOR).get("/operator").text
        assert (await dial(participant, "a")).status_code == 409
        assert (await participant.after_call())["step"] == "void"
