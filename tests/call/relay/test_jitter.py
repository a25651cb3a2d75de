"""The buffer's only clock is its own ticks, so these calls take no real time."""

import functools
import random

import pytest

from arena.call.frames import FRAME_BYTES, RTP_FRAME, has_sound
from arena.call.relay.jitter import MAX_PACKETS, JitterBuffer
from arena.call.relay.opus import Encoder
from tests.support.plugin.scripted_agents import tone
from tests.support.virtual_call import steepest

# A beep in frames 20 to 29 of each second, or a sound that never pauses.
BEEPS = bytes(20 * FRAME_BYTES) + tone(440, 0.2) + bytes(20 * FRAME_BYTES)
DRONE = tone(215, 1)


@functools.cache
def packets_of(second):
    encoder, sound = Encoder(), second * 2
    starts = range(0, len(sound), FRAME_BYTES)
    return [encoder.encode(sound[at : at + FRAME_BYTES]) for at in starts][50:]


class Call:
    """`arrivals(n)` gives the ticks at which packet n comes."""

    def __init__(self, arrivals, frames=500, first_timestamp=1000, sound=BEEPS):
        buffer, due, self.heard = JitterBuffer(), {}, []
        for n in range(frames):
            packet = (first_timestamp + n * RTP_FRAME) % 2**32, packets_of(sound)[n % 50]
            for tick in arrivals(n):
                due.setdefault(tick, []).append(packet)
        for tick in range(max(due) + 10):
            for packet in due.get(tick, ()):
                buffer.add(*packet)
            buffer.add(0, b"")
            self.heard.append(buffer.pull())
        assert {len(frame) for frame in self.heard} == {FRAME_BYTES}
        self.counts, self.loud = buffer.counts, list(map(has_sound, self.heard))
        self._last_beep = min(arrivals(frames - 30), default=frames - 30)

    @property
    def final_delay(self):
        return self.loud.index(True, self._last_beep - 10) - self._last_beep


@pytest.mark.parametrize("first_timestamp", [0, 2**32 - 100 * RTP_FRAME])
def test_a_clean_link_adds_no_delay_also_when_timestamps_wrap(first_timestamp):
    call = Call(lambda n: [n], first_timestamp=first_timestamp)
    assert (call.final_delay, +call.counts) == (0, {"played_packets": 500})


def test_lost_packets_are_concealed_and_leave_no_delay():
    call = Call(lambda n: [] if n % 50 == 25 else [n])
    assert all(call.loud[70:80])
    assert (call.final_delay, call.counts["concealed_speech_frames"]) == (0, 10)


def test_concealment_does_not_click():
    call = Call(lambda n: [] if n % 17 == 9 else [n], sound=DRONE)
    # A cut in this tone would be a step of up to 18 times its steepest.
    assert steepest(b"".join(call.heard[3:499])) < 2 * steepest(DRONE)


@pytest.mark.parametrize("length", [5, 24, 120])
def test_a_burst_of_loss_fades_out_and_leaves_no_delay(length):
    call = Call(lambda n: [] if 75 <= n < 75 + length else [n])
    assert not any(call.loud[86:119])
    assert (call.final_delay, call.counts["longest_gap_frames"]) == (0, length)


def test_duplicates_play_once():
    assert Call(lambda n: [n, n, n + 3]).heard[:500] == Call(lambda n: [n]).heard[:500]


def test_the_delay_from_a_stall_drains_without_losing_speech():
    call = Call(lambda n: [max(n, 115) if n >= 100 else n])
    assert call.loud.index(True, 100) > 130
    assert call.final_delay == 0
    assert sum(call.loud) == sum(Call(lambda n: [n]).loud)


def test_a_delay_drains_without_a_click_where_there_is_no_pause():
    call = Call(lambda n: [max(n, 105) if n >= 100 else n], sound=DRONE)
    assert call.counts["skipped_frames"] == 5
    assert steepest(b"".join(call.heard[120:499])) < 1.2 * steepest(DRONE)


def test_a_long_stall_leaves_a_bounded_delay():
    call = Call(lambda n: [max(n, 250) if n >= 100 else n])
    assert (call.counts["discarded_packets"], call.final_delay) == (151 - MAX_PACKETS, 0)


def test_the_buffer_grows_to_fit_jitter():
    chance = random.Random(1)
    delays = [chance.randint(0, 3) for _ in range(1500)]
    call = Call(lambda n: [n + delays[n]], 1500)
    assert call.counts["played_packets"] > 0.99 * 1500
    assert call.counts["concealed_frames"] < 0.01 * 1500
    assert call.final_delay <= 3


def test_the_buffer_grows_to_put_overtaken_packets_in_order():
    call = Call(lambda n: [n + 2 * (n % 10 == 5)])
    assert call.counts["discarded_packets"] <= 2
    assert call.heard[402:452] == Call(lambda n: [n]).heard[400:450]


def test_a_link_that_stumbles_every_three_seconds_soon_keeps_its_margin():
    call = Call(lambda n: [n + (n % 150 == 25)], 3000)
    assert call.counts["concealed_frames"] <= 4


@pytest.mark.parametrize("stall", [0, 8])
def test_suppressed_silence_shifts_nothing(stall):
    def arrivals(n):
        is_sent = n == 0 or 20 <= n % 50 < 33
        return [max(n, 72 + stall) if n >= 72 else n] * is_sent

    call = Call(arrivals)
    assert (call.final_delay, call.counts["concealed_speech_frames"]) == (0, stall)


@pytest.mark.parametrize("drift", [-0.002, 0.002])
def test_a_clock_that_drifts_builds_no_delay_and_loses_no_packet(drift):
    call = Call(lambda n: [int(n * (1 + drift))], 3000)
    assert call.counts["played_packets"] == 3000
    assert call.counts["skipped_frames"] + call.counts["concealed_frames"] <= 6
    assert call.final_delay <= 1


@pytest.mark.parametrize("jump", [-(10**6), 10**6])
def test_a_clock_that_starts_anew_is_followed(jump):
    buffer = JitterBuffer()
    for n in range(100):
        buffer.add(2 * 10**6 + n * RTP_FRAME + jump * (n >= 50), packets_of(DRONE)[n % 50])
        assert has_sound(buffer.pull())
    assert buffer.counts["played_packets"] == 100


def test_damaged_packets_do_not_end_the_audio():
    chance, buffer = random.Random(2), JitterBuffer()
    for n in range(400):
        payload = chance.randbytes(chance.randint(1, 60)) if n < 100 else packets_of(DRONE)[n % 50]
        buffer.add(n * RTP_FRAME, payload)
        assert len(frame := buffer.pull()) == FRAME_BYTES
    assert has_sound(frame)
