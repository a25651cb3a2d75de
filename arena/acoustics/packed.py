"""Many calls' summaries as arrays. A report on 200,000 calls has no time to read them as JSON."""

import statistics
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

COUNTS = (
    *("caller_turns", "unanswered_turns", "cut_in_turns", "interruptions", "yields"),
    *("speech_stretches", "syllables", "words", "clippings", "dropouts", "clicks", "version"),
)
AMOUNTS = (
    *("seconds", "talk_seconds", "caller_talk_seconds"),
    *("pitch_hz", "pitch_range_semitones", "loudness_lufs"),
)
LISTS = ("latencies_ms", "tool_latencies_ms", "yield_times_ms")

Floats = NDArray[np.float64]

# This layout is stored. To change it, derive the calls' rows again in a migration.
_HEAD = (
    *COUNTS,
    *AMOUNTS,
    *(f"{kind} of {name}" for name in LISTS for kind in ("count", "median")),
)
_TYPE = np.dtype("<f4")


def pack(summary: dict[str, Any]) -> bytes:
    head = [summary[name] for name in (*COUNTS, *AMOUNTS)]
    for name in LISTS:
        head += [len(summary[name]), statistics.median(summary[name]) if summary[name] else None]
    return np.array(head + [value for name in LISTS for value in summary[name]], _TYPE).tobytes()


def unpack(packed: bytes) -> dict[str, Any]:
    values = np.frombuffer(packed, _TYPE).tolist()
    head, rest = dict(zip(_HEAD, values, strict=False)), iter(values[len(_HEAD) :])
    known = {name: value for name, value in head.items() if value == value}
    return (
        {name: int(known[name]) if name in known else None for name in COUNTS}
        | {name: round(known[name], 3) if name in known else None for name in AMOUNTS}
        | {name: [int(next(rest)) for _ in range(int(head[f"count of {name}"]))] for name in LISTS}
    )


class Summaries:
    """A column has a value for each call, and NaN where there is none."""

    def __init__(self, values: NDArray[np.float32], starts: NDArray[np.intp]) -> None:
        self._values, self._starts = values, starts

    @classmethod
    def of(cls, packed: Sequence[bytes]) -> "Summaries":
        sizes = np.fromiter(map(len, packed), np.intp, len(packed)) // _TYPE.itemsize
        return cls(np.frombuffer(b"".join(packed), _TYPE), np.cumsum(sizes) - sizes)

    def only(self, chosen: NDArray[Any]) -> "Summaries":
        return Summaries(self._values, self._starts[chosen])

    def __getitem__(self, name: str) -> Floats:
        return self._values[self._starts + _HEAD.index(name)].astype(np.float64)

    def joined(self, name: str) -> Floats:
        """One of the lists, of all calls together."""
        before = sum(self[f"count of {other}"] for other in LISTS[: LISTS.index(name)])
        firsts = (self._starts + len(_HEAD) + before).astype(np.intp)
        counts = self[f"count of {name}"].astype(np.intp)
        places = np.repeat(firsts - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())
        return np.asarray(self._values[places], np.float64)
