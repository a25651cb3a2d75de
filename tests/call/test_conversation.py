from types import SimpleNamespace

import numpy as np
import pytest

from arena.agents import protocol as p
from arena.call.endings import CONSEQUENCES, DROPPED_BY_AGENT, Ending
from arena.call.frames import has_sound
from arena.record.link_quality import link_quality
from arena.record.reader import read_record
from arena.record.timeline import timeline
from arena.review.process_call import verdict_of
from tests.support.bookings import RIGHT
from tests.support.plugin.scripted_agents import tone
from tests.support.virtual_call import FakeLink, FakeTransport, VirtualClock, hold, steepest

SPEECH = tone(220, 1.2)
GREETING = [p.AgentAudio("hi", tone(440, 0.5)), p.AudioEnd("hi")]
CLICK = [p.AgentAudio("hi", tone(440, 0.05)), p.AudioEnd("hi")]
# "Hello?" again and again, up to the moment of hanging up.
HELLOS = (bytes(72_000) + tone(220, 0.24)) * 4


async def test_the_record_holds_what_was_heard_and_played(tmp_path, dental):
    transport = FakeTransport(SPEECH)
    outcome, record = await hold(tmp_path, dental, transport, FakeLink({1: GREETING}))
    caller, agent = record.audio().T
    assert caller.tobytes().startswith(SPEECH)
    assert agent.tobytes() == b"".join(transport.played)
    assert tone(440, 0.5) in agent.tobytes()
    assert (outcome.ending, outcome.seconds) == (Ending.HUNG_UP, 2)


async def test_an_interruption_stops_queued_audio_and_what_trails_it(tmp_path, dental):
    long = p.AgentAudio("long", tone(440.5, 30))
    words = p.Transcript("agent", "long", "Much was left unsaid.")
    link = FakeLink({1: [long, words], 27: [p.Interrupted(), long]})
    transport = FakeTransport(SPEECH)
    _, record = await hold(tmp_path, dental, transport, link)
    # The event comes during frame 25, which only fades out.
    after = np.frombuffer(b"".join(transport.played[25:]), "<i2")
    assert all(map(has_sound, transport.played[:25]))
    assert 0 < np.flatnonzero(after).max() < 0.005 * p.RELAY_RATE
    assert steepest(b"".join(transport.played)) <= 1.1 * steepest(tone(440, 1))
    assert p.Played("long", 500, interrupted=True) in link.received
    assert timeline(record)[0].interrupted


async def test_a_tool_call_is_on_disk_before_its_result_is_sent(tmp_path, dental):
    class Watching(FakeLink):
        def send(self, message):
            if isinstance(message, p.ToolResult):
                seen.append((message.result, read_record(tmp_path).of_type("tool")))
                transport.frames = 0
            super().send(message)

    seen, transport = [], FakeTransport(frames=10**9)
    link = Watching({1: [p.ToolCall("1", "book_appointment", RIGHT)]})
    await hold(tmp_path, dental, transport, link, time_limit=3600)
    [(result, [event])] = seen
    assert result["appointment_id"] == event["outcome"]["result"]["appointment_id"] == "A1"


def nested(depth):
    return {"date": nested(depth - 1)} if depth else {}


@pytest.mark.parametrize(
    "arguments", ['{"date": ', nested(400), {"date": "\ud800"}, {"date": float("nan")}, None]
)
async def test_malformed_arguments_are_refused_and_kept(tmp_path, dental, arguments):
    link = FakeLink({1: [p.ToolCall("1", "find_slots", arguments)]})
    outcome, record = await hold(tmp_path, dental, FakeTransport(), link)
    assert outcome.ending == Ending.HUNG_UP
    assert timeline(record)[0].refused


@pytest.mark.parametrize(
    ("transport", "events", "ending"),
    [
        ({"speech": SPEECH, "then": Ending.LEFT}, GREETING, Ending.LEFT),
        ({"speech": SPEECH, "frames": 10**6}, GREETING, Ending.TIME_LIMIT),
        ({"speech": SPEECH, "then": Ending.NETWORK_LOST}, GREETING, Ending.NETWORK_LOST),
        ({}, GREETING, Ending.NOT_HEARD),
        ({"frames": 600}, GREETING, Ending.NOT_HEARD),
        ({"frames": 350}, [], Ending.AGENT_SILENT),
        ({"frames": 350, "then": Ending.LEFT}, [], Ending.AGENT_SILENT),
        ({"frames": 350}, CLICK, Ending.AGENT_SILENT),
        ({"frames": 350}, GREETING[:1], Ending.AGENT_SILENT),
        ({"speech": HELLOS, "frames": 350}, GREETING, Ending.AGENT_SILENT),
        ({"speech": tone(220, 7), "frames": 350}, GREETING, Ending.HUNG_UP),
        ({"frames": 10**6}, [], Ending.TIME_LIMIT),
        ({"connected": False}, [], Ending.NOT_CONNECTED),
        ({}, [*GREETING, p.HangUp()], Ending.AGENT_HUNG_UP),
        ({}, [p.Failure("agent", "x")], Ending.AGENT_FAILED),
        ({}, [p.Failure("provider", "x")], Ending.AGENT_DROPPED),
        ({}, [p.Failure("account", "x")], Ending.ACCOUNT_PROBLEM),
        ({}, [p.ToolCall(["1"], "find_slots", {})], Ending.AGENT_FAILED),
        ({}, [p.Failure("arena", "x")], Ending.SERVER_FAULT),
        ({}, [p.AgentAudio("endless", bytes(48_000 * 301))], Ending.AGENT_FAILED),
    ],
)
async def test_endings(tmp_path, dental, transport, events, ending):
    outcome, record = await hold(
        tmp_path, dental, FakeTransport(**transport), FakeLink({1: events})
    )
    assert outcome.ending == record.events[-1]["ending"] == ending
    assert ending in CONSEQUENCES


async def test_an_early_hello_reaches_no_agent_but_stays_in_the_record(tmp_path, dental):
    link = FakeLink({21: GREETING})
    _, record = await hold(tmp_path, dental, FakeTransport(SPEECH), link)
    heard = [has_sound(m.pcm) for m in link.received if isinstance(m, p.CallerAudio)]
    assert heard[:60] == [False] * 20 + [True] * 40
    assert record.audio()[:, 0].tobytes().startswith(SPEECH)


async def test_a_late_transcript_is_placed_where_the_caller_spoke(tmp_path, dental):
    reply = [*GREETING, p.Transcript("agent", "hi", "The reply.")]
    link = FakeLink({70: reply, 90: [p.Transcript("caller", "late", "The question.")]})
    _, record = await hold(tmp_path, dental, FakeTransport(SPEECH), link)
    assert [moment.text for moment in timeline(record)][:2] == ["The question.", "The reply."]


async def test_a_write_that_the_agent_cancelled_and_made_again_succeeds(tmp_path, dental):
    first, again = (p.ToolCall(call_id, "book_appointment", RIGHT) for call_id in "12")
    link = FakeLink({1: [first, p.ToolCancelled("1"), again]})
    outcome, record = await hold(tmp_path, dental, FakeTransport(), link)
    assert record.of_type("tool")[1]["outcome"]["result"]["appointment_id"] == "A1"
    call = SimpleNamespace(ending=outcome.ending, variant="thursday")
    assert verdict_of(record, call, dental).verdict == "success"


async def test_the_clock_does_not_start_before_the_agent_is_ready(tmp_path, dental):
    outcome, _ = await hold(tmp_path, dental, FakeTransport(), FakeLink(ready=False))
    assert (outcome.ending, outcome.seconds) == (Ending.AGENT_NOT_READY, 0)


@pytest.mark.parametrize(
    ("seconds", "ending"), [(1, Ending.NOT_CONNECTED), (7, Ending.AGENT_NOT_READY)]
)
async def test_giving_up_on_an_agent_that_is_not_ready(tmp_path, dental, seconds, ending):
    class Waiting(FakeTransport):
        @property
        def ending(self):
            return Ending.HUNG_UP if clock.now > seconds else None

    clock = VirtualClock()
    outcome, _ = await hold(tmp_path, dental, Waiting(), FakeLink(ready=False), clock=clock)
    assert outcome.ending == ending


def test_no_ending_on_the_agents_side_costs_the_participant_or_shows_in_the_browser():
    on_its_side = [CONSEQUENCES[ending] for ending in (*DROPPED_BY_AGENT, Ending.AGENT_SILENT)]
    assert all(consequence.paid for consequence in on_its_side)
    assert {c.retry for c in on_its_side} == {None, CONSEQUENCES[Ending.SERVER_FAULT].retry}


async def test_an_agent_that_hangs_up_is_heard_to_the_end(tmp_path, dental):
    transport = FakeTransport()
    await hold(tmp_path, dental, transport, FakeLink({1: [*GREETING, p.HangUp()]}))
    assert tone(440, 0.5) in b"".join(transport.played)


async def test_an_agent_in_a_tool_loop_has_failed(tmp_path, dental):
    calls = [p.ToolCall(str(n), "find_slots", {"date": "2027-03-11"}) for n in range(200)]
    transport = FakeTransport(frames=10**9)
    outcome, record = await hold(tmp_path, dental, transport, FakeLink({1: calls}), 3600)
    assert (outcome.ending, len(record.of_type("tool"))) == (Ending.AGENT_FAILED, 100)


async def test_a_stall_of_ours_is_recorded_and_spoils_the_call(tmp_path, dental):
    class Stalling(FakeTransport):
        def play(self, frame):
            clock.now += 0.61 * (len(self.played) == 30)
            super().play(frame)

    clock = VirtualClock()
    _, record = await hold(tmp_path, dental, Stalling(SPEECH), FakeLink(), clock=clock)
    quality = link_quality(record)
    assert (quality.figures.worst_lateness_ms, quality.figures.late_frames) == (610, 0.3)
    assert {spoiler.fault for spoiler in quality.spoiled_by} == {"arena"}


async def test_an_agent_that_falls_behind_is_counted_and_spoils_nothing(tmp_path, dental):
    piece = [p.AgentAudio("slow", tone(440, 0.2))]
    _, record = await hold(tmp_path, dental, FakeTransport(), FakeLink({2: piece, 17: piece}))
    quality = link_quality(record)
    assert (quality.figures.agent_starved_ms, quality.spoiled_by) == (100, ())
