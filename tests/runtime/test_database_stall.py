"""A real server with live calls, whose database takes no write for longer than any lease."""

import asyncio
import contextlib
import time

import pytest

from arena.capacity import leases
from arena.capacity.agent_status import SILENT_WORKER_SECONDS
from tests.support.crowd import witnesses
from tests.support.phone import Participant, Phone
from tests.support.plugin.scripted_agents import tone
from tests.support.server import make_study, serving

pytestmark = pytest.mark.server

# On two cores, as many as asyncio has threads to store their endings with.
LEAVING, STAYING = 6, 2


async def test_a_stall_ends_no_call_and_opens_no_line(tmp_path, either_database):
    ledger = tmp_path / "ledger"
    folder = make_study(tmp_path / "study", witnesses(ledger), capacity=LEAVING + STAYING)
    with serving(folder) as server:
        server.wait_until_ready()
        people = [await Participant(server).join() for _ in range(LEAVING + STAYING)]
        late = await Participant(server).join()
        async with contextlib.AsyncExitStack() as calls:
            phones = [await calls.enter_async_context(person.call("a")) for person in people]
            await asyncio.gather(*(phone.say(tone(220, 1.4)) for phone in phones))
            with server.database.write() as db:
                db.connection()
                stalled_until = time.monotonic() + SILENT_WORKER_SECONDS + 1
                await asyncio.gather(*(phone.hang_up() for phone in phones[:LEAVING]))
                # An agent gets a tool's result only once the record is on the disk.
                answered = ledger.stat().st_size
                await asyncio.sleep(stalled_until - time.monotonic())
                assert ledger.stat().st_size > answered
                # As the first request after the stall finds it, ahead of any renewal.
                free = leases.free_lines(db, None, LEAVING + STAYING)
                agents = (await late.client.get("/api/state")).json()["agents"]["status"]
                assert (free, agents, server.readiness()) == (0, "ready", [])
            async with contextlib.aclosing(Phone()) as phone:
                steps = [(await person.after_call())["step"] for person in people[:LEAVING]]
                assert steps == ["question"] * LEAVING
                (await phone.dial(late.client, late.path("calls/a"))).raise_for_status()
            for phone in phones[LEAVING:]:
                assert not phone.ended.is_set()
                await phone.hang_up()
        for person in people:
            await person.after_call()
            [call] = server.calls(person.battle)
            # Both are the caller's hang-up. These agents never answer, which a long call shows.
            assert call.ending in ("hung_up", "agent_silent")
