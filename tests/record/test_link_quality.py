import pytest

from arena.record.link_quality import LinkFigures, link_quality
from arena.record.reader import Record

GOOD = {"frames": 3000, "speech_frames": 1000, "received_packets": 3000, "lost_packets": 30}
GOOD |= {"late_frames": 5, "worst_lateness_ms": 60, "concealed_speech_frames": 10}
GOOD |= {"browser_received_packets": 3000, "browser_samples": 10**6, "browser_round_trip_ms": 80}


def quality(*events, **changes):
    return link_quality(Record({}.get, {}, [*events, {"type": "ended", "relay": GOOD | changes}]))


@pytest.mark.parametrize(
    ("name", "tolerated", "too_much", "fault", "reason"),
    [
        ("late_frames", 30, 33, "arena", "the relay sent 1.1% of the audio late"),
        ("worst_lateness_ms", 500, 501, "arena", "the relay stalled for 501 ms"),
        ("lost_packets", 157, 170, "network", "5.4% of the caller's packets were lost"),
        ("concealed_speech_frames", 50, 51, "network", "5.1% of the caller's speech was concealed"),
        ("longest_gap_frames", 50, 51, "network", "the caller's audio stopped for 1020 ms"),
        ("browser_lost_packets", 157, 170, "network", "5.4% of the agent's packets were lost"),
        ("browser_concealed_samples", 50_000, 60_000, "network", "the browser concealed 6.0% of"),
        ("browser_round_trip_ms", 500, 501, "network", "a round trip took 501 ms"),
    ],
)
def test_each_threshold(name, tolerated, too_much, fault, reason):
    assert quality(**{name: tolerated}).spoiled_by == ()
    [spoiler] = quality(**{name: too_much}).spoiled_by
    assert (spoiler.fault, spoiler.reason[: len(reason)]) == (fault, reason)


def test_the_worst_stall_of_the_agents_process_counts():
    lags = [{"type": "agents_lagged", "milliseconds": n} for n in (150, 700, 200)]
    assert [spoiler.figure for spoiler in quality(*lags).spoiled_by] == ["agents_lag_ms"]


def test_concealed_silence_and_a_moment_of_a_short_call_spoil_nothing():
    silent = {"browser_concealed_samples": 10**5, "browser_silent_concealed_samples": 10**5}
    assert quality(**silent, frames=100, late_frames=9).spoiled_by == ()


def test_what_was_not_measured_is_not_zero():
    found = link_quality(Record({}.get, {}, []))
    assert (found.figures, found.spoiled_by) == (LinkFigures(), ())
