import random

import pytest

from arena.call.frames import FRAME_BYTES, has_sound
from arena.call.jitter import RTP_FRAME, JitterBuffer
from arena.call.opus import Encoder
from tests.support.plugin.scripted_agents import tone

FRAMES = 500
# A beep in frames 20 to 29 of each second.
SOUND = (bytes(20 * FRAME_BYTES) + tone(440, 0.2) + bytes(20 * FRAME_BYTES)) * (FRAMES // 50)


def receive(arrivals, first_timestamp=1000):
    """`arrivals(n)` gives the ticks at which packet n comes. Returns each tick's loudness."""
    encoder, buffer, due = Encoder(), JitterBuffer(), {}
    for n in range(FRAMES):
        packet = encoder.encode(SOUND[n * FRAME_BYTES : (n + 1) * FRAME_BYTES])
        for tick in arrivals(n):
            due.setdefault(tick, []).append(((first_timestamp + n * RTP_FRAME) % 2**32, packet))
    loud = []
    for tick in range(FRAMES + 10):
        for packet in due.get(tick, ()):
            buffer.add(*packet)
        buffer.add(0, b"")
        frame = buffer.pull()
        assert len(frame) == FRAME_BYTES
        loud.append(has_sound(frame))
    return loud, buffer.counts


def final_delay(loud):
    return loud.index(True, FRAMES - 40) - (FRAMES - 30)


@pytest.mark.parametrize("first_timestamp", [0, 2**32 - 100 * RTP_FRAME])
def test_a_clean_link_adds_no_delay_also_when_timestamps_wrap(first_timestamp):
    loud, counts = receive(lambda n: [n], first_timestamp)
    assert (final_delay(loud), counts["packets"], counts["skipped_frames"]) == (0, FRAMES, 0)


def test_a_lost_packet_is_concealed_and_leaves_no_delay():
    loud, _ = receive(lambda n: [] if n == 75 else [n])
    assert all(loud[70:80])
    assert final_delay(loud) == 0


def test_duplicates_play_once():
    loud, counts = receive(lambda n: [n, n, n + 3])
    assert (final_delay(loud), counts["packets"]) == (0, FRAMES)


def test_the_delay_from_a_stall_drains_without_losing_speech():
    loud, _ = receive(lambda n: [max(n, 115) if n >= 100 else n])
    assert loud.index(True, 100) > 130
    assert final_delay(loud) == 0
    assert sum(loud) == sum(receive(lambda n: [n])[0])


def test_the_buffer_grows_to_fit_jitter():
    chance = random.Random(1)
    loud, counts = receive(lambda n: [n + chance.randint(0, 3)])
    assert counts["packets"] > 0.97 * FRAMES
    assert final_delay(loud) <= 4


def test_suppressed_silence_shifts_nothing():
    loud, _ = receive(lambda n: [n] if n == 0 or 20 <= n % 50 < 33 else [])
    assert final_delay(loud) == 0
