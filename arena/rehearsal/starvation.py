"""Tells a slow agent from a busy machine."""

import contextlib
import os
import re
import time
from pathlib import Path

_PRESSURE = Path("/proc/pressure/cpu")
BUSY_SHARE = 0.4
LATE_FRAME_SHARE = 0.02


class CpuWait:
    """Measures the share of time, from now on, in which some program waits for a processor."""

    def __init__(self) -> None:
        self._began, self._waited = time.monotonic(), _waited_seconds()

    def share(self) -> float | None:
        waited = _waited_seconds()
        if waited is not None and self._waited is not None:
            return round(min((waited - self._waited) / (time.monotonic() - self._began), 1), 3)
        # Only Linux counts the waiting. Elsewhere, the load beyond the cores stands in for it.
        with contextlib.suppress(AttributeError, OSError):
            return round(min(max(os.getloadavg()[0] / (os.cpu_count() or 1) - 1, 0), 1), 3)
        return None


def is_starved(ran_out_of_time: bool, cpu_wait: float | None, late_frame_share: float = 0) -> bool:
    """A busy machine spoils a call if it broke up the audio, or may have caused a timeout."""
    return late_frame_share > LATE_FRAME_SHARE or (ran_out_of_time and (cpu_wait or 0) > BUSY_SHARE)


def _waited_seconds() -> float | None:
    with contextlib.suppress(OSError):
        if total := re.search(r"total=(\d+)", _PRESSURE.read_text()):
            return int(total[1]) / 1e6
    return None
