"""The fundamental frequency of a voice, by windowed autocorrelation (Boersma, 1993)."""

import numpy as np
from scipy import fft, ndimage, signal

from arena.acoustics.samples import Audio, Chunk, Floats, runs, track

LOWEST_HZ = 65
HIGHEST_HZ = 500
_RATE = 8000
_WINDOW = np.hanning(384).astype(np.float32)
_FFT_SIZE = 512
_LAGS = np.arange(_RATE // HIGHEST_HZ - 1, _RATE // LOWEST_HZ + 2)
# Rumble below this band and hiss above it hide the harmonics.
_BAND = np.abs(
    signal.sosfreqz(
        signal.butter(2, (150, 1500), "bandpass", fs=_RATE, output="sos"),
        fft.rfftfreq(_FFT_SIZE, 1 / _RATE),
        fs=_RATE,
    )[1]
).astype(np.float32)
_VOICED = 0.55
_OCTAVE_COST = 0.06  # Twice the period correlates as well as the period does.
_SHORTEST_FRAMES = 4
_LARGEST_STEP_OCTAVES = 0.25
_FEWEST_FRAMES_FOR_RANGE = 50
_HIGHEST_OVER_MEDIAN = 2.5


def pitch_track(mono: Audio, rate: int) -> Floats:
    """Hertz for each 10 ms frame, and NaN where nothing is periodic."""
    return steady(track(raw_pitch, mono, rate))


def raw_pitch(chunk: Chunk) -> Floats:
    rows = chunk.windows(_RATE, len(_WINDOW), chunk.at_rate(_RATE))
    rows = (rows - rows.mean(axis=1, keepdims=True)) * _WINDOW
    correlation = _autocorrelation(rows, _BAND) / _autocorrelation(_WINDOW[None], np.ones(1))
    before, at, after = correlation[:, :-2], correlation[:, 1:-1], correlation[:, 2:]
    is_peak = (at > before) & (at >= after)
    shift = np.where(is_peak, (after - before) / np.maximum(4 * at - 2 * (before + after), 1e-9), 0)
    height = np.where(is_peak, np.minimum(at + (after - before) * shift / 4, 1), -1)
    best = np.argmax(height - _OCTAVE_COST * np.log2(_LAGS[1:-1]), axis=1)
    chosen = np.arange(len(rows)), best
    hertz = _RATE / (_LAGS[1:-1][best] + shift[chosen])
    return np.where(height[chosen] > _VOICED, hertz, np.nan).astype(np.float32)


def _autocorrelation(rows: Floats, weights: Audio) -> Floats:
    lags = fft.irfft(np.square(np.abs(fft.rfft(rows, _FFT_SIZE)) * weights))
    return np.asarray(lags[:, _LAGS] / (lags[:, :1] + 1e-20), np.float32)


def steady(raw: Floats) -> Floats:
    """Keeps the runs whose pitch moves as a voice's can. Noise is periodic only by moments."""
    octaves = ndimage.median_filter(np.nan_to_num(np.log2(raw)), 3)
    follows = (np.abs(np.diff(octaves)) < _LARGEST_STEP_OCTAVES) & (octaves[1:] > 0)
    kept = np.full_like(raw, np.nan)
    for first, last in runs(follows):
        if last + 1 - first >= _SHORTEST_FRAMES:
            kept[first : last + 1] = np.exp2(octaves[first : last + 1])
    return kept


def median_and_range(hertz: Floats) -> tuple[float, float] | None:
    """The median in hertz, and the semitones from the 10th to the 90th percentile."""
    voiced = hertz[np.isfinite(hertz)]
    if len(voiced) < _FEWEST_FRAMES_FOR_RANGE:
        return None
    # In a creak, the ringing of a formant passes for a very high pitch.
    voiced = voiced[voiced < _HIGHEST_OVER_MEDIAN * np.median(voiced)]
    low, median, high = np.percentile(voiced, (10, 50, 90))
    return float(median), float(12 * np.log2(high / low))
