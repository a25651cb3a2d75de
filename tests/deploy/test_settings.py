import json
import logging

import pytest

from arena.base import logs
from arena.base.problems import InputError
from arena.catalog.settings.deployment import read_deployment
from tests.support.server import make_study
from tests.support.services import set_variables


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("ARENA_DATABASE_URL", "mysql://me:hunter2@host/name", "postgresql://USER"),
        ("ARENA_STORAGE_URL", "https://bucket", "s3://BUCKET"),
        ("ARENA_UDP_PORTS", "50000-40000", "40000-40999"),
        ("ARENA_PUBLIC_ADDRESS", "arena.example", "address"),
        ("ARENA_TURN_URLS", "turn:arena.example", "ARENA_TURN_SECRET"),
        ("ARENA_PROXIES", "everyone", "network"),
    ],
)
def test_a_bad_variable_is_named_without_its_secret(tmp_path, name, value, cause):
    with pytest.raises(InputError) as refusal:
        read_deployment(set_variables(tmp_path, {name: value}))
    assert name in (text := str(refusal.value)) and cause in text and "hunter2" not in text


def test_the_doctor_on_a_new_study(arena, tmp_path):
    agents = [{"name": n, "provider": "gemini", "settings": {"model": "m"}} for n in "ab"]
    make_study(tmp_path / "study", agents)
    status, found, _ = arena("doctor", "study", "--json")
    statuses = {finding["check"]: finding["status"] for finding in found["findings"]}
    assert (status, statuses["keys"], statuses["https"]) == (1, "failed", "warning")
    set_variables(tmp_path / "study", {"GEMINI_API_KEY": "not-a-real-key"})
    status, text, _ = arena("doctor", "study")
    assert (status, "not-a-real-key" in text) == (0, False)
    assert not (tmp_path / "study/data").exists()
    for command in (("worker", "study"), ("serve", "study", "--no-jobs"), ("move", "study")):
        status, _, error = arena(*command)
        assert (status, "ARENA_STORAGE_URL" in error) == (2, True)


def test_json_logs_name_the_call_and_hold_no_key_or_speech(capsys, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(logging.getLogger("arena"), "level", 0)
    logs.configure("media", {"ARENA_LOG_FORMAT": "json", "MY_API_KEY": "sesame-123"})
    named, speech = logs.call.set("c1"), "my name is Maria"
    try:
        int(speech)
    except ValueError:
        logging.getLogger("arena.call").exception("Refused %s\nagain", "sesame-123")
    logs.call.reset(named)
    for _ in range(3):
        logs.note_outage(OSError("The disk is full."))
    logging.captureWarnings(False)
    failure, outage = map(json.loads, capsys.readouterr().err.splitlines())
    assert (failure["call"], failure["message"]) == ("c1", "Refused [hidden]\nagain")
    assert failure["error"].endswith("ValueError") and "Maria" not in str(failure)
    assert (outage["level"], "call" in outage) == ("warning", False)
