import subprocess

import pytest

from tests.support.browser import Visitor, chromium
from tests.support.server import make_study, serving

pytestmark = pytest.mark.browser


@pytest.fixture
def network_card():
    """Both ends of the pair stay inside the tests' namespace."""
    subprocess.run(["ip", "link", "add", "card", "type", "veth", "peer", "name", "far"], check=True)
    try:
        for command in ("addr add 192.0.2.1/24 dev card", "link set card up", "link set far up"):
            subprocess.run(["ip", *command.split()], check=True)
        yield
    finally:
        subprocess.run(["ip", "link", "del", "card"], check=True)


def test_a_browser_without_the_loopback_flag_connects(network_card, tmp_path):
    with serving(make_study(tmp_path / "study")) as server, chromium(False) as browser:
        visitor = Visitor(browser, server)
        visitor.arrive()
        visitor.hold_call("A")
        assert server.calls()[0].ending == "hung_up"
