"""Cuts the caller's audio into turns."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from arena.models.interfaces import LISTEN_RATE, WINDOW_SAMPLES, Detector, Samples

_WINDOW_MS = 1000 * WINDOW_SAMPLES // LISTEN_RATE
_SPEECH = 0.5
_NO_SPEECH = 0.35
_LEAD_IN_MS = 320
_PAUSE_MS = 350
_SHORTEST_WORD_MS = 96
_LONGEST_TURN_MS = 28_000  # Whisper hears 30 s at once.


@dataclass(frozen=True)
class Speaking:
    """The caller has spoken for long enough to mean it."""


@dataclass(frozen=True)
class Paused:
    """The turn so far. It is transcribed at once, in case the pause turns out to be its end."""

    speech: Samples


@dataclass(frozen=True)
class Finished:
    """The turn ended with its last pause. Without `deliberate`, it was too short to interrupt."""

    start_ms: int
    deliberate: bool


class TurnDetector:
    def __init__(self, detector: Detector, interrupt_ms: int, silence_ms: int) -> None:
        self._detector = detector
        self._interrupt_ms, self._silence_ms = interrupt_ms, silence_ms
        self._unread: Samples = np.zeros(0, np.float32)
        self._windows: list[Samples] = []
        self._now_ms = self._start_ms = self._speech_ms = self._quiet_ms = 0
        self._voiced = False

    def feed(self, pcm: bytes) -> Iterator[Speaking | Paused | Finished]:
        samples = np.frombuffer(pcm, "<i2").astype(np.float32) / 32768
        self._unread = np.concatenate([self._unread, samples])
        while len(self._unread) >= WINDOW_SAMPLES:
            window, self._unread = np.split(self._unread, [WINDOW_SAMPLES])
            yield from self._step(window)
            self._now_ms += _WINDOW_MS

    def _step(self, window: Samples) -> Iterator[Speaking | Paused | Finished]:
        self._windows.append(window)
        self._voiced = self._detector(window) > (_NO_SPEECH if self._voiced else _SPEECH)
        if self._voiced:
            if not self._speech_ms:
                self._start_ms = self._now_ms
            self._speech_ms += _WINDOW_MS
            self._quiet_ms = 0
            if _just_reached(self._speech_ms, self._interrupt_ms):
                yield Speaking()
        elif self._speech_ms:
            self._quiet_ms += _WINDOW_MS
        else:
            del self._windows[: -_LEAD_IN_MS // _WINDOW_MS]
            return
        too_long = self._now_ms - self._start_ms >= _LONGEST_TURN_MS
        is_word = self._speech_ms >= _SHORTEST_WORD_MS
        if is_word and (too_long or _just_reached(self._quiet_ms, _PAUSE_MS)):
            yield Paused(np.concatenate(self._windows))
        if too_long or self._quiet_ms >= self._silence_ms:
            if is_word:
                yield Finished(self._start_ms, self._speech_ms >= self._interrupt_ms)
            self._windows, self._speech_ms, self._quiet_ms = [], 0, 0


def _just_reached(value_ms: int, mark_ms: int) -> bool:
    return value_ms - _WINDOW_MS < mark_ms <= value_ms
