"""A cancellation undoes a write only if the agent cannot have seen the result."""

import pytest

from arena.agents import protocol as p
from arena.call.conversation import Conversation
from arena.record.reader import read_record
from arena.record.writer import Recorder
from arena.tools.backend import Backend
from tests.support.bookings import RIGHT
from tests.support.plugin.scripted_agents import tone
from tests.support.virtual_call import FakeLink, FakeTransport, VirtualClock

WRITE, CANCEL = p.ToolCall("w", "book_appointment", RIGHT), p.ToolCancelled("w")
SPEECH = tone(220, 0.02)


def look(call_id):
    return p.ToolCall(call_id, "find_slots", {"date": "2027-03-11"})


async def undone(folder, scenario, first, then, frames_later, caller_speaks, slow=()):
    """The agent sends `first`, and `then` some frames after the write's result."""

    class Caller(FakeTransport):
        def hear(self):
            return SPEECH if caller_speaks else super().hear()

    class Agent(FakeLink):
        def send(self, message):
            super().send(message)
            if isinstance(message, p.ToolResult) and message.call_id == "w":
                self.script.setdefault(len(self.received) + frames_later, then)
                caller.frames = min(caller.frames, len(caller.played) + frames_later + 5)

    class SlowBackend(Backend):
        def call(self, name, arguments, call_id):
            outcome = super().call(name, arguments, call_id)
            return outcome.model_copy(update={"delay_seconds": 10**6 if call_id in slow else 0})

    caller, backend = Caller(frames=10**9), SlowBackend(scenario, "thursday")
    recorder = Recorder(folder, p.RELAY_RATE)
    await Conversation(caller, Agent({1: first}), backend, recorder, 3600, VirtualClock()).run()
    record = read_record(folder)
    assert record.of_type("tool_cancelled")
    return [event["call_id"] for event in record.of_type("tool_undone")]


@pytest.mark.parametrize(
    ("first", "then", "frames_later", "caller_speaks", "expected"),
    [
        pytest.param([WRITE], [CANCEL], 10, True, ["w"], id="crosses the result"),
        pytest.param([WRITE], [CANCEL], 60, True, [], id="long after the result"),
        pytest.param([WRITE], [CANCEL], 10, False, [], id="nobody interrupted"),
        pytest.param([WRITE], [look("l"), CANCEL], 10, True, [], id="after the next call"),
        pytest.param([WRITE], [look("w"), CANCEL], 10, True, [], id="through a namesake"),
        pytest.param([CANCEL, WRITE], [look("l"), p.ToolCancelled("l")], 10, True, [], id="ahead"),
    ],
)
async def test_which_cancellations_undo_a_write(
    tmp_path, dental, first, then, frames_later, caller_speaks, expected
):
    assert await undone(tmp_path, dental, first, then, frames_later, caller_speaks) == expected


async def test_a_result_held_back_for_a_slow_parallel_call_is_unseen(tmp_path, dental):
    first, then = [WRITE, look("slow")], [p.ToolCancelled("slow"), CANCEL]
    assert await undone(tmp_path, dental, first, then, 200, True, slow=["slow"]) == ["w"]


async def test_a_cancelled_call_gets_no_result(tmp_path, dental):
    class Agent(FakeLink):
        def send(self, message):
            super().send(message)
            if isinstance(message, p.ToolResult) and message.call_id == "last":
                caller.frames = len(caller.played) + 50

    caller, agent = FakeTransport(frames=10**9), Agent({1: [WRITE, CANCEL, look("last")]})
    backend, recorder = Backend(dental, "thursday"), Recorder(tmp_path, p.RELAY_RATE)
    await Conversation(caller, agent, backend, recorder, 3600, VirtualClock()).run()
    assert [m.call_id for m in agent.received if isinstance(m, p.ToolResult)] == ["last"]
