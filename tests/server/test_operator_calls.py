import asyncio
import contextlib

import httpx
import pytest

from tests.support.phone import Phone
from tests.support.plugin.scripted_agents import tone
from tests.support.server import OPERATOR

pytestmark = pytest.mark.server

CHOICE = {"agent": "zebrafinch", "scenario": "new_patient_dental"}


async def test_a_test_call_is_graded_and_never_counts(server):
    client = httpx.AsyncClient(base_url=server.url, trust_env=False, headers=OPERATOR)
    async with contextlib.aclosing(Phone()) as phone:
        call_id = (await phone.dial(client, "/api/calls", **CHOICE)).json()["call"]
        await phone.hear_reply()
        await phone.say(tone(220, 1))
        await phone.hear_reply()
        await phone.hang_up()
    async with asyncio.timeout(30):
        while not (details := (await client.get(f"/api/calls/{call_id}")).json())["processed"]:
            await asyncio.sleep(0.1)
    call = (await client.get(f"/api/calls/{call_id}")).json()["call"]
    assert (call["purpose"], call["verdict"], call["counted"]) == ("test", "success", False)
    assert "book_appointment" in [moment["text"] for moment in details["timeline"]]


def test_a_wrong_choice_is_named_and_a_bad_offer_leaves_no_call(server):
    client, offer = server.client(headers=OPERATOR), {"sdp": "v=0", "type": "offer"}
    before = len(server.calls())
    response = client.post("/api/calls", json=offer | CHOICE | {"agent": "zebrafinsh"})
    assert (response.status_code, "zebrafinch" in response.json()["detail"]) == (404, True)
    assert client.post("/api/calls", json=offer | CHOICE).status_code == 400
    assert len(server.calls()) == before
