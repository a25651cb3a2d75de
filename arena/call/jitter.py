"""Turns the caller's RTP packets into one frame for each tick, with as little delay as they allow.

Nothing is held back in advance. When a packet is late, a concealed frame takes its tick and the
packet plays at the next, so the delay grows to fit the link. It shrinks again in pauses.
"""

from collections import Counter, deque

from arena.agents.protocol import RELAY_RATE
from arena.call.frames import FRAME_BYTES, FRAME_SAMPLES, SILENCE, has_sound
from arena.call.opus import Decoder

RTP_RATE = 48_000
RTP_FRAME = FRAME_SAMPLES * RTP_RATE // RELAY_RATE

_WRAP = 1 << 32
_MAX_PACKETS = 200
_MAX_DELAY_FRAMES = 25
_MAX_CONCEALED_FRAMES = 10
# A surplus that was never needed in this many ticks is only delay.
_CALM_FRAMES = 50


class JitterBuffer:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self._decoder = Decoder()
        self._packets: dict[int, bytes] = {}
        self._pcm = b""
        self._next: int | None = None
        self._covered = 0  # Frames made up while waiting for the packet at `_next`.
        self._surplus: deque[int] = deque(maxlen=_CALM_FRAMES)

    def add(self, timestamp: int, payload: bytes) -> None:
        if not payload:
            return
        if self._next is None:
            self._next = timestamp
        ahead = (timestamp - self._next + _WRAP // 2) % _WRAP - _WRAP // 2
        if ahead < -RTP_RATE and not self._packets:  # The sender's clock started anew.
            self._next, ahead = timestamp, 0
        if ahead < 0 or self._next + ahead in self._packets:
            self.counts["discarded_packets"] += 1
            return
        self.counts["packets"] += 1
        self._packets[self._next + ahead] = payload
        if len(self._packets) > _MAX_PACKETS:
            del self._packets[min(self._packets)]
            self._next = min(self._packets)
            self.counts["discarded_packets"] += 1

    def pull(self) -> bytes:
        if self._next is None:
            return SILENCE
        frame = self._frame()
        while self._packets and self._can_skip(frame):
            self.counts["skipped_frames"] += 1
            self._surplus = deque((max(n - 1, 0) for n in self._surplus), _CALM_FRAMES)
            frame = self._frame()
        self._surplus.append(self._waiting_frames())
        return frame

    def _waiting_frames(self) -> int:
        if not self._packets or self._next is None:
            return 0
        return (max(self._packets) - self._next) // RTP_FRAME + 1

    def _can_skip(self, frame: bytes) -> bool:
        if self._waiting_frames() > _MAX_DELAY_FRAMES:
            return True
        calm = len(self._surplus) == _CALM_FRAMES and min(self._surplus) > 0
        return calm and not has_sound(frame)

    def _frame(self) -> bytes:
        while len(self._pcm) < FRAME_BYTES:
            self._pcm += self._advance() if self._packets else self._wait()
        frame, self._pcm = self._pcm[:FRAME_BYTES], self._pcm[FRAME_BYTES:]
        return frame

    def _wait(self) -> bytes:
        self._covered += 1
        self.counts["concealed_frames"] += 1
        return self._decoder.conceal() if self._covered <= _MAX_CONCEALED_FRAMES else SILENCE

    def _advance(self) -> bytes:
        assert self._next is not None
        first = min(self._packets)
        missing = (first - self._next) // RTP_FRAME
        if self._covered < missing <= self._covered + _MAX_DELAY_FRAMES:
            self._next += (self._covered + 1) * RTP_FRAME
            self._covered = 0
            self.counts["concealed_frames"] += 1
            return self._decoder.conceal(self._packets.get(self._next))
        pcm = self._decoder.decode(self._packets.pop(first))
        self._next = first + len(pcm) // 2 * RTP_RATE // RELAY_RATE
        self._covered = 0
        return pcm
