"""Finds clipping, dropouts and clicks in a channel's samples.

A chunk gives candidates with their levels. Which of them count is settled afterwards, when the
level of the voice is known.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from arena.acoustics.detectors.clicks import clicks
from arena.acoustics.results import FaultKind
from arena.acoustics.samples import Chunk, Floats, Stretch, decibels, joined, mean_squares, runs

_ONE_BIT = 1 / 32768
_FULL_SCALE = 0.99
_FLAT_SAMPLES = 3
_FEWEST_FLAT_TOPS = 2

_DROPOUT_MS = range(8, 601)
_EDGE_MS = 10
_DROP_DB = 24
_EDGE_FALL_DB = 12

# How far below the voice a fault still counts, and how far apart two are two.
_RANGE_DB: dict[FaultKind, float] = {"clipping": np.inf, "dropout": 20, "click": 6}
_APART_SECONDS: dict[FaultKind, float] = {"clipping": 0.25, "dropout": 0.02, "click": 0.02}
_WITHOUT_VOICE_DB = -26


class Candidate(NamedTuple):
    kind: FaultKind
    stretch: Stretch
    level_db: float


def candidates(chunk: Chunk) -> list[Candidate]:
    return [
        Candidate(kind, Stretch(chunk.in_recording(start), chunk.in_recording(end)), level)
        for kind, (start, end), level in (*_clipping(chunk), *_dropouts(chunk), *_clicks(chunk))
        if chunk.owns(start)
    ]


def confirmed(found: list[Candidate], voice_db: float | None) -> list[tuple[FaultKind, Stretch]]:
    voice_db = _WITHOUT_VOICE_DB if voice_db is None else voice_db
    faults: list[tuple[FaultKind, Stretch]] = []
    for kind, reach in _RANGE_DB.items():
        loud = sorted(s.stretch for s in found if s.kind == kind and s.level_db > voice_db - reach)
        faults += [(kind, stretch) for stretch in joined(loud, _APART_SECONDS[kind])]
    # A dropout's hard edges are jolts too, but it is one fault.
    edges = np.array([time for kind, stretch in faults if kind == "dropout" for time in stretch])
    return [
        (kind, stretch)
        for kind, stretch in faults
        if kind != "click" or not (np.abs(edges - stretch.start) < _EDGE_MS / 1000).any()
    ]


def _clipping(chunk: Chunk) -> Iterator[Candidate]:
    """Crests that stay at full scale, or are cut flat at a lower level by a later gain."""
    samples, rate = chunk.samples, chunk.rate
    size = np.abs(samples)
    is_top = size >= _FULL_SCALE
    flat = np.flatnonzero((samples[1:] == samples[:-1]) & (size[1:] > 64 * _ONE_BIT))
    if len(flat):
        step = rate // 100
        crests = np.maximum.reduceat(size, np.arange(0, len(size), step))
        ceiling = ndimage.maximum_filter1d(crests, 11)
        flat = flat[size[flat] >= ceiling[flat // step]]
        is_top[flat] = is_top[flat + 1] = True
    tops = [
        Stretch(first / rate, end / rate)
        for first, end in runs(is_top)
        if end - first >= _FLAT_SAMPLES and _has_corners(size, first, end)
    ]
    starts = [top.start for top in tops]
    for stretch in joined(tops, 0.05):
        if np.ptp(np.searchsorted(starts, stretch)) >= _FEWEST_FLAT_TOPS:
            yield Candidate("clipping", stretch, 0)


def _has_corners(size: Floats, first: int, end: int) -> bool:
    """Rounding flattens a smooth crest too, but then the wave leaves it by small steps."""
    top = size[first]
    if size[first:end].min() >= _FULL_SCALE:
        return bool(size[first:end].max() > 1 or (size[first:end] > 1 - 2 * _ONE_BIT).sum() > 1)
    beside = size[[max(first - 2, 0), min(end + 1, len(size) - 1)]]
    return bool(top - beside.max() > max(16 * _ONE_BIT, top / 50))


def _dropouts(chunk: Chunk) -> Iterator[Candidate]:
    """Sound that stops within a few milliseconds and comes back as fast. A voice fades."""
    power = mean_squares(chunk.samples, chunk.rate, 1000)
    falls, rises = _falls(power), _falls(power[::-1])[::-1]
    ends = np.array([end - 1 for _, end in runs(np.isfinite(rises))], int)
    for first, _ in runs(np.isfinite(falls)):
        following = int(np.searchsorted(ends, first))
        if following == len(ends) or (end := int(ends[following]) + 1) - first not in _DROPOUT_MS:
            continue
        sides = float(min(falls[first], rises[end - 1]))
        if decibels(power[first:end].mean()) < sides - _DROP_DB:
            yield Candidate("dropout", Stretch(first / 1000, end / 1000), sides)


def _falls(power: Floats) -> Floats:
    """For each millisecond in which a sudden silence begins, the level before it; else NaN."""

    def mean(first: int, end: int) -> Floats:
        ahead = np.convolve(power, np.ones(end - first, np.float32))[end - first - 1 :]
        return np.roll(decibels(ahead / (end - first)), -first)

    before, edge, after = mean(-_EDGE_MS, 0), mean(-3, 0), mean(0, _DROPOUT_MS.start)
    sudden = (after < before - _DROP_DB) & (edge > before - _EDGE_FALL_DB)
    sudden &= mean(-2 * _EDGE_MS, -4) > before - _EDGE_FALL_DB  # Else it was only a click.
    return np.where(sudden, before, np.nan).astype(np.float32)


def _clicks(chunk: Chunk) -> Iterator[Candidate]:
    for at, level in clicks(chunk):
        yield Candidate("click", Stretch(at, at + 0.001), level)
