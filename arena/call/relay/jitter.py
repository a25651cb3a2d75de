"""Turns the caller's RTP packets into one frame for each tick, with as little delay as they allow.

Nothing is held back in advance. When a packet is late, a concealed frame takes its tick and the
packet plays at the next, so the delay grows to fit the link. It shrinks again in pauses.
"""

from collections import Counter, deque

from arena.agents.protocol import RELAY_RATE
from arena.call.frames import FRAME_BYTES, RTP_FRAME, RTP_RATE, SILENCE, crossfade, has_sound
from arena.call.relay import opus

_WRAP = 1 << 32
MAX_PACKETS = 50
_MAX_GAP_FRAMES = 25
_MAX_CONCEALED_FRAMES = 10
# Delay that no packet needed for this many ticks is given up. The span doubles when that proves
# hasty, so a link that keeps jittering keeps its margin.
_REVIEW_TICKS = 50
_MAX_REVIEW_TICKS = 200
# A noisy room has no pauses, so after this long a frame is taken out of sound.
_PATIENCE_TICKS = 150
_SOUND_SKIP_TICKS = 10


class JitterBuffer:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self._decoder = opus.Decoder()
        self._packets: dict[int, tuple[bytes, int]] = {}  # With the tick of its arrival.
        self._played: deque[int] = deque(maxlen=MAX_PACKETS)
        self._pcm = self._last_decoded = b""
        self._next: int | None = None
        self._tick = 0
        self._covered = 0  # Frames made up while waiting for the packet at `_next`.
        self._gap = 0  # Frames made up since the last packet.
        self._must_grow = False
        self._delay = _Delay()

    def add(self, timestamp: int, payload: bytes) -> None:
        if not payload:
            return
        if self._next is None:
            self._next = timestamp
        ahead = (timestamp - self._next + _WRAP // 2) % _WRAP - _WRAP // 2
        if ahead < -RTP_RATE and not self._packets:  # The sender's clock started anew.
            self._next, ahead = timestamp, 0
        place = self._next + ahead
        if ahead < 0 or place in self._packets:
            if ahead < 0 and place not in self._played:  # It was overtaken, and given up for lost.
                self.counts["discarded_packets"] += 1
                self._must_grow = True
            return
        self._packets[place] = payload, self._tick
        if len(self._packets) > MAX_PACKETS:
            del self._packets[min(self._packets)]
            self._next = min(self._packets)
            self.counts["discarded_packets"] += 1

    def pull(self) -> bytes:
        if self._next is None:
            return SILENCE
        if self._must_grow:
            self._must_grow = False
            self._delay.fell_short(self._tick)
            self._pcm += self._conceal()
        frame = self._frame()
        while self._delay.spare and self._packets and self._can_skip(frame):
            self.counts["skipped_frames"] += 1
            self._delay.shrink(self._tick)
            frame = crossfade(frame, self._frame())
        self._tick += 1
        return frame

    def _can_skip(self, frame: bytes) -> bool:
        overdue = self._tick - self._delay.spare_since > _PATIENCE_TICKS
        rested = self._tick - self._delay.shrunk_at >= _SOUND_SKIP_TICKS
        return (overdue and rested) or not has_sound(frame)

    def _frame(self) -> bytes:
        while len(self._pcm) < FRAME_BYTES:
            if self._packets:
                self._pcm += self._advance()
            else:
                self._covered += 1
                self._pcm += self._conceal()
        frame, self._pcm = self._pcm[:FRAME_BYTES], self._pcm[FRAME_BYTES:]
        return frame

    def _conceal(self, following: bytes | None = None) -> bytes:
        self._gap += 1
        if self._gap > _MAX_CONCEALED_FRAMES:
            return SILENCE
        frame = self._decoder.conceal(following)
        if self._gap < _MAX_CONCEALED_FRAMES:
            return frame
        self._decoder = opus.Decoder()  # Or the old sound would ring on when packets come again.
        return crossfade(frame, SILENCE)

    def _advance(self) -> bytes:
        assert self._next is not None
        first = min(self._packets)
        payload, arrived = self._packets[first]
        missing = (first - self._next) // RTP_FRAME
        if self._covered < missing <= self._covered + _MAX_GAP_FRAMES:
            self._next += (self._covered + 1) * RTP_FRAME
            self._covered = 0
            return self._conceal(payload if self._next == first else None)
        if self._covered > missing:
            self._delay.fell_short(self._tick)
        if self._gap:
            self._count_gap()
        del self._packets[first]
        self._played.append(first)
        self._delay.note(self._tick, self._tick - arrived)
        self.counts["played_packets"] += 1
        self.counts["waited_frames"] += self._tick - arrived
        self._last_decoded = pcm = self._decoder.decode(payload)
        self._next = first + len(pcm) // 2 * RTP_RATE // RELAY_RATE
        self._covered = 0
        return pcm

    def _count_gap(self) -> None:
        """Count a gap when it ends, as the silence after a caller has gone is no gap."""
        self.counts["concealed_frames"] += self._gap
        self.counts["longest_gap_frames"] = max(self.counts["longest_gap_frames"], self._gap)
        if has_sound(self._last_decoded):
            self.counts["concealed_speech_frames"] += self._gap
        self._gap = 0


class _Delay:
    """Finds how many ticks every recent packet waited, which is delay that can be spared."""

    def __init__(self) -> None:
        self.spare = self.spare_since = 0
        self.shrunk_at = -_WRAP
        self._review_ticks = self._review_at = _REVIEW_TICKS
        self._least = MAX_PACKETS
        self._has_just_shrunk = False

    def note(self, tick: int, waited: int) -> None:
        if waited < self._least:
            self._least = waited
        if waited < self.spare:
            self.spare = waited
        if tick >= self._review_at:
            if not self.spare:
                self.spare_since = tick
            self.spare, self._least = self._least, MAX_PACKETS
            self._review_at = tick + self._review_ticks

    def shrink(self, tick: int) -> None:
        self.spare -= 1
        self._least = max(self._least - 1, 0)
        self.shrunk_at, self._has_just_shrunk = tick, True

    def fell_short(self, tick: int) -> None:
        if self._has_just_shrunk and tick - self.shrunk_at < _MAX_REVIEW_TICKS:
            self._review_ticks = min(2 * self._review_ticks, _MAX_REVIEW_TICKS)
        self._has_just_shrunk = False
        self.spare = self._least = 0
