"""A channel's background noise, and how surely a frame holds more than that."""

import numpy as np
from scipy import ndimage

from arena.acoustics.frames import BAND_EDGES_HZ, HISS_BANDS, Frames
from arena.acoustics.samples import FRAME_RATE, Floats

_SMOOTHING_FRAMES = 9
_HELD_FRAMES = 151
_HUM_FRAMES = 1001
_MOSTLY_PITCHED = 0.8
_AVERAGED_FRAMES = 501
_FEWEST_QUIET_SHARE = 0.04
# Independent values in one frame of each band. Narrow bands fluctuate more.
_FREEDOM = (np.diff(BAND_EDGES_HZ) / FRAME_RATE).astype(np.float32)
_SPREAD = 1 + 1 / np.sqrt(_FREEDOM)
_USUAL_PEAK = 1 + 1.5 / np.sqrt(_FREEDOM)
_HISS_FRAMES = 11
_HISS_CAP = 2
_PLAIN_EVIDENCE = 40
_NOTHING = np.float32(1e-14)


def noise_power(frames: Frames) -> Floats:
    """By frame and band.

    The lowest level that a band holds for 1.5 s follows a noise gate as it opens and shuts, but
    is itself noisy. So it only picks the quiet frames, and bounds their average.
    """
    power = frames.power
    smooth = np.maximum(_mean(power, _SMOOTHING_FRAMES), _NOTHING)
    lowest = ndimage.minimum_filter1d(smooth, _HELD_FRAMES, axis=0)
    # A voice can hold a pitch for that long too. It is a hum only after ten seconds.
    pitched = np.isfinite(frames.pitch).astype(np.float32)
    lowest[_mean(pitched, _HELD_FRAMES) > _MOSTLY_PITCHED] = 0
    floor = ndimage.maximum_filter1d(lowest, _HELD_FRAMES, axis=0)
    floor = np.maximum(floor, ndimage.grey_opening(smooth, size=(_HUM_FRAMES, 1)))
    quiet = (smooth < floor * _SPREAD**2).all(axis=1, keepdims=True).astype(np.float32)
    share = _mean(quiet, _AVERAGED_FRAMES)
    average = _mean(power * quiet, _AVERAGED_FRAMES) / np.maximum(share, _FEWEST_QUIET_SHARE)
    return np.asarray(np.clip(average, floor * np.sqrt(_SPREAD), floor * _SPREAD**2), np.float32)


def evidence(power: Floats, noise: Floats) -> Floats:
    """For each frame, the log of the likelihood ratio of added sound to noise alone."""
    return _log_likelihood(power / noise, _FREEDOM)


def hiss_evidence(power: Floats, noise: Floats) -> Floats:
    """The same over 0.11 s of the high bands, for an s that is too faint in any one frame."""
    ratio = np.minimum(power[:, HISS_BANDS] / noise[:, HISS_BANDS], _HISS_CAP)
    ratio[evidence(power, noise) > _PLAIN_EVIDENCE] = 1  # Or a loud frame would vouch for noise.
    return _log_likelihood(_mean(ratio, _HISS_FRAMES), _HISS_FRAMES * _FREEDOM[HISS_BANDS])


def excess(power: Floats, noise: Floats) -> Floats:
    """By frame and band, the power beyond the noise and its usual fluctuation."""
    return np.asarray(np.maximum(power - noise * _USUAL_PEAK, 0), np.float32)


def _log_likelihood(ratio: Floats, freedom: Floats) -> Floats:
    ratio = np.maximum(ratio, 1)
    return np.asarray((ratio - 1 - np.log(ratio)) @ freedom, np.float32)


def _mean(values: Floats, frames: int) -> Floats:
    mean: Floats = ndimage.uniform_filter1d(values, frames, axis=0)
    return mean
