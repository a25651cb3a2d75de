import os
import subprocess

import pytest
from playwright.sync_api import expect

from tests.support.browser import SPEECH, Visitor
from tests.support.paid_study import right_answers
from tests.support.server import ARENA, TOKEN, make_study, serving, wait_for

pytestmark = [pytest.mark.browser, pytest.mark.models]


def test_a_clip_battle_on_the_local_agents_answers(browser, tmp_path):
    scenarios = ["new_patient_dental", "kitchen_riddle", "comfort_in_tone"]
    settings = {"clips": {"share": 1}, "reveal_agents": True, "public_leaderboard": True}
    settings["screening"] = {"checks": ["microphone", "headphones"]}
    folder = make_study(tmp_path / "study", None, scenarios, **settings)
    subprocess.run(
        [ARENA, "clips", "answer", folder], check=True, env=os.environ | {"HF_HUB_OFFLINE": "1"}
    )
    # Without models the agents are down, which listening must not mind.
    with serving(folder, HF_HOME=str(tmp_path / "empty")) as server:
        for call in server.calls():
            said = {e["speaker"]: e["text"] for e in server.record(call).of_type("transcript")}
            print(call.agent, said)
            assert "kitchen" in said["caller"].lower() and said["agent"] != "Hello."
        visitor = Visitor(browser, server)
        page = visitor.page
        page.goto(server.url)
        expect(page.get_by_text("You need no microphone")).to_be_visible()
        visitor.screenshot("welcome_listening")
        visitor.press("Get started")
        visitor.press("Play sound 1")
        expect(page.locator(".playing")).to_have_count(0)
        who = page.request.get(f"{server.url}/api/state").json()["participant"]["id"]
        visitor.choose_answers(right_answers(server.database, who))
        visitor.press("Continue")
        visitor.reaches("listen")
        expect(page.get_by_role("button", name="Play answer A")).to_be_disabled()
        for part in ("the instruction", "answer A", "answer B"):
            page.get_by_role("button", name=f"Play {part}").click(timeout=120_000)
            visitor.screenshot("listen")
        expect(page.get_by_role("heading", name="Which answer was better?")).to_be_visible(
            timeout=120_000
        )
        page.get_by_role("radio", name="B slightly better").check()
        visitor.screenshot("clip_vote")
        visitor.press("Submit vote")
        expect(page.get_by_role("heading", name="local-form-led")).to_be_visible()
        visitor.screenshot("clip_voted")
        assert page.evaluate("caller.opened") == 0
        page.goto(f"{server.url}/leaderboard")
        expect(page.get_by_role("region", name="Clip Elo by level")).to_contain_text("L1")
        visitor.screenshot("clip_board")

        judging = ["judge", "battles", folder, "--judge", "acoustic", "--target", "slow"]
        subprocess.run([ARENA, *judging], check=True)
        page.goto(f"{server.url}/operator/judges#token={TOKEN}")
        expect(page.get_by_role("rowheader", name="local-form-led").first).to_be_visible()
        visitor.screenshot("console_judges")

        page.get_by_role("link", name="Clips", exact=True).click()
        expect(page.get_by_text("今天发生了一些事")).to_be_visible()
        visitor.screenshot("console_clips")
        page.get_by_role("link", name="comfort_in_tone").click()
        page.wait_for_load_state()
        visitor.press("Record")
        expect(page.get_by_role("button", name="Stop")).to_be_visible()
        visitor.say(SPEECH)
        visitor.press("Stop")
        expect(page.get_by_role("button", name="Use this recording")).to_be_visible()
        visitor.screenshot("console_clip")
        visitor.press("Use this recording")
        wait_for((folder / "clips/comfort_in_tone.flac").exists)
        assert not visitor.errors
