import pytest
from playwright.sync_api import expect

from arena.store.annotations import latest
from tests.support.browser import SPEECH, Visitor
from tests.support.server import TOKEN, make_study, scripted, serving, wait_for

pytestmark = pytest.mark.browser

DELAYS = {"quick": 0.6, "slow": 1.5}


def test_an_agents_known_delay_is_what_is_measured_and_marked(browser, tmp_path):
    agents = [scripted(name, waits=seconds) for name, seconds in DELAYS.items()]
    with serving(make_study(tmp_path / "study", agents)) as server:
        visitor = Visitor(browser, server)
        visitor.arrive()
        for side in "AB":
            visitor.hold_call(side, SPEECH)

        def measured():
            with server.database.read() as db:
                found = latest(db, "measurements")
                return len(found) == 2 and (found, latest(db, "link"))

        measurements, links = wait_for(measured)
        for call in server.calls():
            [latency] = measurements[call.id]["summary"]["latencies_ms"]
            figures = links[call.id]["figures"]
            print(call.agent, latency, figures)
            # The agent counts audio, not time, so only a stall of its process can make it later.
            stall = (figures["agents_lag_ms"] or 100) + figures["worst_lateness_ms"]
            assert -40 <= latency - 1000 * DELAYS[call.agent] <= 40 + stall
            assert figures["browser_loss"] is not None and figures["caller_loss"] is not None
        visitor.page.goto(f"{server.url}/operator/calls/{call.id}#token={TOKEN}")
        mark = visitor.page.locator("#waveform .latency title")
        expect(mark).to_have_text(f"Answered after {latency:,} ms")
        visitor.screenshot("console_measured")
