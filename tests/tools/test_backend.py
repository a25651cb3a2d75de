import pytest

from arena.agents import protocol as p
from arena.tools.backend import Backend
from tests.support.shop import ITEMS, MOVE, shop
from tests.support.virtual_call import FakeLink, FakeTransport, hold


@pytest.fixture
def backend(tmp_path):
    return Backend(shop(tmp_path), "default")


@pytest.mark.parametrize(
    ("arguments", "dishes"),
    [({}, ["tea", "soup"]), ({"budget": "three dollars"}, ["tea"]), ({"budget": 1}, [])],
)
def test_filtering(backend, arguments, dishes):
    assert backend.call("search", arguments).result == {"dishes": dishes, "on": "2027-03-08"}


@pytest.mark.parametrize(("extra", "total"), [({}, 18.3), ({"rush": True}, 20.3)])
def test_a_total_is_exact(backend, extra, total):
    assert backend.call("order", {"items": ITEMS, "people": 1} | extra).result["total"] == total


def test_a_late_refusal_undoes_the_earlier_steps(backend):
    outcome = backend.call("order", {"items": [{"dish": "PIE", "count": 20}], "people": 1})
    assert (outcome.refusal, outcome.effects, backend.state["orders"]) == ("Too much.", (), [])


def test_an_omitted_argument_selects_no_row_to_change(backend):
    backend.call("order", {"items": ITEMS, "people": 1})
    assert backend.call("cancel", {}).refusal == "No such order."


def test_the_one_failure_waits_for_a_call_that_would_have_worked(backend):
    refusals = [backend.call("move", MOVE["arguments"]).refusal]
    assert backend.call("identify", {"pin": "zero two oh seven"}).effects == ()
    refusals += [backend.call("move", MOVE["arguments"]).refusal for _ in range(2)]
    assert refusals == ["Identify first.", "Try again.", None]


def test_an_agents_text_is_never_a_reference(backend):
    outcome = backend.call("order", {"items": [{"dish": "${people}", "count": 1}], "people": 1})
    assert outcome.refusal == "No ${people}."


async def test_a_slow_tool_holds_up_only_its_own_result(tmp_path):
    link = FakeLink({1: [p.ToolCall("1", "search", {}), p.Note("Meanwhile.")]})
    transport = FakeTransport(frames=10**9)
    link.script = Until(link, transport, link.script)
    _, record = await hold(tmp_path / "record", shop(tmp_path), transport, link, 3600)
    assert record.of_type("note")[0]["at"] < 2400
    assert [type(message) for message in link.received].index(p.ToolResult) >= 100


class Until(dict):
    """A script that also hangs up once a tool's result has come."""

    def __init__(self, link, transport, script):
        super().__init__(script)
        self.link, self.transport = link, transport

    def get(self, count, default):
        if isinstance(self.link.received[-1], p.ToolResult):
            self.transport.frames = 0
        return super().get(count, default)


def test_an_update_keeps_what_was_not_given(backend):
    backend.call("identify", {"pin": "0207"})
    backend.call_through_failure("move", {"town": "Elm"})
    assert backend.state["profile"] == [{"pin": "0207", "street": "1 Old Road", "town": "Elm"}]


def test_cancelled_writes_are_undone_unless_a_later_one_stands(backend):
    for call_id in "12":
        backend.call("order", {"items": ITEMS, "people": 1}, call_id)
    assert (backend.withdraw("1"), len(backend.state["orders"])) == ([], 2)
    assert (backend.withdraw("2"), backend.state["orders"]) == (["2", "1"], [])
