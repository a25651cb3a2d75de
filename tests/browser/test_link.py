import pytest

from arena.record.link_quality import link_quality
from tests.support.browser import Visitor

pytestmark = pytest.mark.browser


def test_the_record_holds_what_the_browser_received(browser, server):
    visitor = Visitor(browser, server)
    visitor.arrive()
    visitor.hold_call("A")
    figures = link_quality(server.record(server.calls()[-1])).figures
    print(figures)
    assert (figures.caller_loss, figures.browser_loss, visitor.errors) == (0, 0, [])
    assert figures.browser_buffer_ms > 0
    assert None not in (figures.round_trip_ms, figures.browser_concealed, figures.browser_jitter_ms)
