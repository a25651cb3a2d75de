"""Queues the agent's audio by item, and knows how much of each was really played."""

from collections.abc import Callable
from dataclasses import dataclass, field

from arena.agents.protocol import RELAY_RATE, Played
from arena.call.frames import FRAME_BYTES


@dataclass
class _Item:
    unplayed: bytearray = field(default_factory=bytearray)
    played_bytes: int = 0
    ended: bool = False


class Playback:
    def __init__(self, on_start: Callable[[str], None], on_end: Callable[[Played], None]) -> None:
        self._on_start, self._on_end = on_start, on_end
        self._items: dict[str, _Item] = {}
        self._cut_off: set[str] = set()

    @property
    def queued_seconds(self) -> float:
        return sum(len(item.unplayed) for item in self._items.values()) / 2 / RELAY_RATE

    def add(self, name: str, pcm: bytes) -> None:
        # Audio that was under way when the agent yielded must not start it talking again.
        if name not in self._cut_off:
            self._items.setdefault(name, _Item()).unplayed += pcm

    def end(self, name: str) -> None:
        if name in self._items:
            self._items[name].ended = True

    def stop(self) -> None:
        for name, item in list(self._items.items()):
            self._cut_off.add(name)
            self._finish(name, interrupted=bool(item.unplayed) or not item.ended)

    def next_frame(self) -> bytes:
        frame = b""
        for name, item in list(self._items.items()):
            wanted = FRAME_BYTES - len(frame)
            is_last = name == next(reversed(self._items))
            # Padding a short piece with silence would put a click in the middle of a word.
            if is_last and not item.ended and len(item.unplayed) < wanted:
                break
            if piece := item.unplayed[:wanted]:
                if not item.played_bytes:
                    self._on_start(name)
                del item.unplayed[:wanted]
                item.played_bytes += len(piece)
                frame += piece
            if not item.unplayed and (item.ended or not is_last):
                self._finish(name, interrupted=False)
            if len(frame) == FRAME_BYTES:
                break
        return frame.ljust(FRAME_BYTES, b"\0")

    def _finish(self, name: str, interrupted: bool) -> None:
        milliseconds = self._items.pop(name).played_bytes * 500 // RELAY_RATE
        self._on_end(Played(name, milliseconds, interrupted))
