"""Two replicas and a worker, on PostgreSQL and MinIO."""

import asyncio
import contextlib
import json
import os
import signal
import subprocess

import pytest
from prometheus_client.parser import text_string_to_metric_families

from arena.results.queries import call_rows
from arena.store.database import Database
from tests.support.cluster import Cluster
from tests.support.phone import Participant, Phone
from tests.support.plugin.scripted_agents import tone
from tests.support.server import ARENA, OPERATOR, PLUGIN, TOKEN, make_study, wait_for
from tests.support.services import running, set_variables

pytestmark = [pytest.mark.server, pytest.mark.services]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, postgres, storage):
    folder = make_study(tmp_path_factory.mktemp("replicas") / "study", capacity=2)
    with postgres.database() as url:
        set_variables(folder, {"ARENA_DATABASE_URL": url} | (bucket := storage.bucket()))
        environment = os.environ | {"PYTHONPATH": f"{PLUGIN}:{os.environ.get('PYTHONPATH', '')}"}
        with (
            running([ARENA, "worker", folder], folder.with_name("worker.log"), env=environment),
            Cluster(folder, 2, "--no-jobs", ARENA_LOG_FORMAT="json") as started,
        ):
            started.keys = lambda: [key for key in storage.keys(bucket) if "/ledger/" not in key]
            yield started


async def speak(phone):
    await phone.hear_reply()
    await phone.say(tone(220, 1.4))
    await phone.hear_reply()


def metrics(server):
    with server.client(headers=OPERATOR) as client:
        families = text_string_to_metric_families(client.get("/metrics").text)
    return [sample for family in families for sample in family.samples]


async def test_a_battle_whose_requests_alternate(cluster, arena, tmp_path):
    first, second = cluster.servers
    person = await Participant(*cluster.servers).join()
    for side, server in zip("ab", cluster.servers, strict=True):
        if str((await person.client.get("/healthz")).url).startswith(server.url):
            await person.client.get("/healthz")  # So that each replica holds one of the calls.
        async with person.call(side) as phone:
            await speak(phone)
            if side == "b":
                backup = [ARENA, "backup", first.folder, "--out", tmp_path / "live.zip"]
                await asyncio.to_thread(subprocess.run, backup, check=True)
            await phone.hang_up()
        await person.answer(side)
    await person.vote("a_much")
    calls = first.graded_calls(person.battle)
    verdicts = {call.agent: call.verdict for call in calls}
    assert verdicts == {"zebrafinch": "success", "quokka": "failure"}
    assert [vote.choice for vote in second.votes()] == ["a_much"]
    for server, own in zip(cluster.servers, calls, strict=True):
        assert server.database.records.held_here() == []
        with server.client(headers=OPERATOR) as client:
            assert all(len(client.get(f"/api/calls/{c.id}/audio").content) > 10**5 for c in calls)
            assert "zebrafinch" in client.get("/leaderboard").text
        log = server.log.read_text()
        ended = [e for e in map(json.loads, log.splitlines()) if e["message"] == "A call ended"]
        assert [(entry["call"], entry["ending"]) for entry in ended] == [(own.id, "hung_up")]
        assert not any(secret in log for secret in (TOKEN, "secret-for-tests", "like to book"))

    samples = metrics(first)
    ended = [s for s in samples if s.name == "arena_calls_total"]
    assert ([s.value for s in ended], len({s.labels["replica"] for s in ended})) == ([1, 1], 2)
    assert [s.value for s in samples if s.name == "arena_counted_battles"] == [1]
    assert "/api/battles" in {s.labels.get("route") for s in samples}

    assert arena("restore", "live.zip", "restored")[0] == 0
    with (restored := Database(tmp_path / "restored")).read() as db:
        assert [call.ending for call in call_rows(db)] == [None, "hung_up"]
    assert restored.records.files(calls[0].id) == first.database.records.files(calls[0].id)

    assert len(cluster.keys()) == 4
    await person.client.post("/api/withdraw")
    assert cluster.keys() == []


async def test_capacity_and_the_queue_hold_across_replicas(cluster):
    people = [await Participant(server).join() for server in cluster.servers * 2]
    async with people[0].call("a") as phone, people[1].call("a"):
        places = [(await person.client.post("/api/queue")).json()["place"] for person in people[2:]]
        assert places == [1, 2]
        await phone.hang_up()
        await people[0].after_call()
        async with contextlib.aclosing(Phone()) as early:
            assert (
                await early.dial(people[3].client, people[3].path("calls/a"))
            ).status_code == 503
        async with people[2].call("a"):
            assert (await people[3].client.post("/api/queue")).json()["place"] == 1
    await people[1].after_call()
    async with people[3].call("a"):
        pass


def test_a_replica_that_would_keep_its_records_to_itself_is_refused(cluster, tmp_path):
    url = cluster.servers[0].database.deployment.database_url
    folder = set_variables(make_study(tmp_path / "study", agents=None), {"ARENA_DATABASE_URL": url})
    done = subprocess.run([ARENA, "serve", folder, "--port", "0"], capture_output=True, timeout=60)
    assert (done.returncode, b"ARENA_STORAGE_URL" in done.stderr) == (2, True)


async def test_sigterm_takes_no_new_call_and_lets_the_running_one_end(cluster):
    staying, leaving = cluster.servers
    talker, late = await Participant(leaving).join(), await Participant(leaving).join()
    async with talker.call("a") as phone:
        for pid in (leaving.process.pid, *leaving.children()):
            os.kill(pid, signal.SIGTERM)
        await asyncio.to_thread(wait_for, lambda: leaving.readiness() == ["stopping"])
        async with contextlib.aclosing(Phone()) as refused:
            assert "restarting" in (await refused.dial(late.client, late.path("calls/a"))).text
        await speak(phone)
        assert (leaving.process.poll(), staying.readiness()) == (None, [])
        await phone.hang_up()
    assert leaving.process.wait(30) == 0
    [call] = staying.graded_calls(talker.battle)
    assert (call.ending, call.verdict in ("success", "failure")) == ("hung_up", True)
