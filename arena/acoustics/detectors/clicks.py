"""Finds clicks: samples that the sound around them does not predict.

A jolt may have any shape, so it must stand far above all its surroundings, or every t would be
one. A spike is one wrong sample, which no mouth makes, so it is found in and beside consonants too.
"""

from collections.abc import Iterator

import numpy as np
from scipy import linalg, ndimage

from arena.acoustics.samples import Audio, Chunk, Floats, Mask, decibels, runs, step_edges

_RATE = 24_000
_PREDICTOR_ORDER = 16
_TOEPLITZ = linalg.toeplitz(np.arange(_PREDICTOR_ORDER))
_FAINTEST = 1 / 32768
_QUIETEST_SHARE = 0.2  # Of the chunk's RMS. Less is too far below the voice to be worth a test.

_REACH_MS = 3
_CONTEXT_MS = 25
_SUSPECT_RATIO = 1.5
_JOLT_RATIO = 4
_NARROWBAND_JOLT_RATIO = 6  # Without its hiss, a t is much like a click.
_RELEASE_DB = 9
_RELEASE_FACTOR = 3
_QUIET_DB = -80

# The eighth difference keeps the top of the spectrum, where speech is weakest.
_TOP_OF_SPECTRUM = np.array([1, -8, 28, -56, 70, -56, 28, -8, 1], np.float32) / 70
_SPIKE_REACH_MS = 1
_SPIKE_NEAR_MS = 4
_SPIKE_CONTEXT_MS = 10
_SPIKE_SUSPECT_RATIO = 2
_SPIKE_RATIO = 6
_SPIKE_SHARE = 0.03  # Of the highest sample nearby. Less is a glottal pulse, or is not heard.


def clicks(chunk: Chunk) -> Iterator[tuple[float, float]]:
    """Seconds into the chunk's samples, and decibels. One click may be given twice."""
    rate = min(chunk.rate, _RATE)
    samples = chunk.at_rate(rate)
    quietest = _QUIETEST_SHARE * samples.std()

    def counts(at: int) -> bool:
        # The recording's own first and last sample may lie anywhere on a wave.
        seconds = at / rate
        return chunk.owns(seconds) and chunk.holds(seconds - 0.002) and chunk.holds(seconds + 0.002)

    jolts = np.abs(np.convolve(samples, np.array([0.5, -1, 0.5], np.float32), "same"))
    half = _CONTEXT_MS * rate // 1000
    for at in _standing_out(jolts, rate, _REACH_MS, _CONTEXT_MS, _SUSPECT_RATIO):
        if jolts[at] > quietest and counts(at) and _is_jolt(samples[at - half : at + half], rate):
            yield at / rate, float(decibels(np.square(jolts[at])))

    spikes = np.abs(np.convolve(samples, _TOP_OF_SPECTRUM, "same"))
    half = _SPIKE_CONTEXT_MS * rate // 1000
    peaks = _standing_out(spikes, rate, _SPIKE_REACH_MS, _SPIKE_NEAR_MS, _SPIKE_SUSPECT_RATIO)
    places = np.array([at for at in peaks if spikes[at] > quietest and counts(at)], int)
    around = samples[places[:, None] + np.arange(-half, half)]
    found = (spikes[places] > _SPIKE_SHARE * np.abs(around).max(axis=1)) & _are_spikes(around)
    for at in places[found].tolist():
        yield at / rate, float(decibels(np.square(spikes[at])))


def _standing_out(
    sizes: Floats, rate: int, reach_ms: int, context_ms: int, ratio: float
) -> Iterator[int]:
    """The peaks that have no equals on either side, as glottal pulses have."""
    edges = step_edges(len(sizes), rate, 1000)
    peaks = np.maximum.reduceat(sizes, edges[:-1])
    side = context_ms - reach_ms
    shift = reach_ms + side // 2 + 1
    near = ndimage.maximum_filter1d(peaks, side // 2 * 2 + 1)
    context = np.maximum(np.roll(near, shift), np.roll(near, -shift))
    for first, end in runs(peaks > ratio * context + _FAINTEST):
        yield int(edges[first] + np.argmax(sizes[edges[first] : edges[end]]))


def _correlated(longer: Audio, shorter: Audio) -> Audio:
    """Row by row, wherever the shorter lies within the longer."""
    windows = np.lib.stride_tricks.sliding_window_view(longer, shorter.shape[1], axis=1)
    return np.asarray(np.einsum("rij,rj->ri", windows, shorter))


def _whiteners(before: Floats, after: Floats, floor: float) -> Audio:
    """For each row, the filter that leaves what prediction from these two parts gets wrong."""
    window = np.hanning(before.shape[1])
    sides = np.hstack([(s - s.mean(axis=1, keepdims=True)) * window for s in (before, after)])
    lags = _correlated(np.hstack([sides, np.zeros((len(sides), _PREDICTOR_ORDER))]), sides)
    lags[:, 0] = lags[:, 0] * (1 + floor) + 1e-12
    predictors = np.linalg.solve(lags[:, _TOEPLITZ], lags[:, 1:, None])[:, :, 0]
    return np.hstack([np.ones((len(sides), 1)), -predictors])


def _are_spikes(around: Floats) -> Mask:
    """For each row, whether its middle sample is far less predictable than all the others."""
    middle, order = around.shape[1] // 2, _PREDICTOR_ORDER
    filters = _whiteners(around[:, : middle - order // 2], around[:, middle + order // 2 :], 1e-5)
    both_ways = _correlated(np.pad(filters, ((0, 0), (order, order))), filters)
    both_ways /= both_ways[:, [order]]
    error = _correlated((around - around.mean(axis=1, keepdims=True)).astype(float), both_ways)
    height = error[:, [middle - order]]
    error[:, middle - 2 * order : middle + 1] -= height * both_ways
    return np.asarray(np.abs(height[:, 0]) > _SPIKE_RATIO * np.abs(error).max(axis=1))


def _is_jolt(around: Floats, rate: int) -> bool:
    """Whether the middle is far from what the sound on both sides of it predicts."""
    middle, reach = len(around) // 2, _REACH_MS * rate // 1000
    before, after = around[: middle - reach], around[middle + reach :]
    (whitener,) = _whiteners(before[None], after[None], 1e-4)
    error = np.abs(np.convolve(around, whitener)[: len(around)])
    elsewhere = max(error[_PREDICTOR_ORDER : middle - reach].max(), error[middle + reach :].max())
    ratio = _JOLT_RATIO if rate >= 16_000 else _NARROWBAND_JOLT_RATIO
    if _swells(before, after) or _swells(*np.diff([before[-3 * reach :], after[: 3 * reach]])):
        ratio *= _RELEASE_FACTOR  # The burst of a b, t or k ends a silence and begins a sound.
    return bool(error[middle - reach : middle + reach].max() > ratio * elsewhere)


def _swells(before: Floats, after: Floats) -> bool:
    return bool(decibels(after.var()) > np.maximum(decibels(before.var()), _QUIET_DB) + _RELEASE_DB)
