"""An agent's fixed gain. Peaks that it would push too high are lowered smoothly, never cut off."""

import numpy as np
from numpy.typing import NDArray

MAX_GAIN_DB = 20
# Under full scale, because a lossy codec overshoots.
CEILING = 32768 * 10 ** (-1 / 20)
# In samples. The level sinks over 5 ms before a peak, and stays down for longer than a voice's
# period, so that it follows the syllable and not the wave.
_LOOK_AHEAD = 120
_SPAN = 1024
_HISTORY = _SPAN - 1


class Gain:
    """For one stream. The result is the same however the stream is cut into pieces."""

    def __init__(self, decibels: float) -> None:
        self._factor = 10 ** (decibels / 20)
        self._kept = np.zeros(_HISTORY)

    def apply(self, pcm: bytes, last: bool = False) -> bytes:
        """A gain above zero holds the last 5 ms back until more audio, or the end, comes."""
        if self._factor == 1:
            return pcm
        samples = np.frombuffer(pcm, "<i2") * self._factor
        if self._factor > 1:
            samples = self._limit(samples, last)
        return bytes(np.rint(samples).astype("<i2").tobytes())

    def _limit(self, samples: NDArray[np.float64], last: bool) -> NDArray[np.float64]:
        known = np.concatenate([self._kept, samples, np.zeros(_LOOK_AHEAD if last else 0)])
        ready = known[_HISTORY : max(len(known) - _LOOK_AHEAD, _HISTORY)]
        self._kept = known[len(ready) :]
        if not len(ready) or (level := np.abs(known)).max() <= CEILING:
            return ready
        allowed, reach = CEILING / np.maximum(level, CEILING), 1
        while reach < _SPAN:  # The least of each span, by doubling.
            allowed, reach = np.minimum(allowed[:-reach], allowed[reach:]), 2 * reach
        ramp = np.hanning(_LOOK_AHEAD + 1)
        return np.asarray(ready * np.convolve(allowed, ramp / ramp.sum(), "valid"))
