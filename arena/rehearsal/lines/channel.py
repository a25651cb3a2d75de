"""What happens to the caller's speech on its way: noise, a narrow band, and lost packets."""

import numpy as np
from numpy.typing import NDArray
from scipy import signal

from arena.agents.protocol import RELAY_RATE
from arena.call.frames import FRAME_SAMPLES
from arena.rehearsal.conditions import Condition

# All speech is brought to -26 dBFS, the usual level in telephone tests, so that an SNR is exact.
SPEECH_LEVEL = 32768 * 10 ** (-26 / 20)
_ACTIVE_BELOW_PEAK = 10 ** (-30 / 10)
_NOISE_SECONDS = 20
_NOISE_FROM_HERTZ = 100
_TELEPHONE_BAND = (300, 3400)


def levelled(pcm: bytes) -> bytes:
    """Bring speech to the standard level, measured over the frames that are not pauses."""
    samples = np.frombuffer(pcm, "<i2").astype(np.float64)
    frames = samples[: len(samples) // FRAME_SAMPLES * FRAME_SAMPLES].reshape(-1, FRAME_SAMPLES)
    power = (frames**2).mean(axis=1)
    if not power.any():
        return pcm
    level = np.sqrt(power[power > power.max() * _ACTIVE_BELOW_PEAK].mean())
    return _pcm(samples * SPEECH_LEVEL / level)


class Channel:
    def __init__(self, condition: Condition, seed: int) -> None:
        self._rng, self._loss = np.random.default_rng(seed), condition.loss
        self._noise = np.zeros(FRAME_SAMPLES)
        if condition.snr is not None:
            self._noise = _pink_noise(self._rng) * SPEECH_LEVEL / 10 ** (condition.snr / 20)
        self._band = None
        if condition.telephone:
            self._band = signal.butter(8, _TELEPHONE_BAND, "bandpass", fs=RELAY_RATE, output="sos")
            self._memory = np.zeros((len(self._band), 2))
        self._position = 0

    def carry(self, frame: bytes) -> bytes | None:
        """The frame as it is sent, or None if its packet is lost."""
        noise = self._noise[self._position : self._position + FRAME_SAMPLES]
        self._position = (self._position + FRAME_SAMPLES) % len(self._noise)
        samples = np.frombuffer(frame, "<i2") + noise
        if self._band is not None:
            samples, self._memory = signal.sosfilt(self._band, samples, zi=self._memory)
        return None if self._rng.random() < self._loss else _pcm(samples)


def _pink_noise(rng: np.random.Generator) -> NDArray[np.float64]:
    """Make noise of power 1 from its spectrum, so that it can loop without a click."""
    size = _NOISE_SECONDS * RELAY_RATE
    hertz = np.fft.rfftfreq(size, 1 / RELAY_RATE)
    shape = np.where(hertz >= _NOISE_FROM_HERTZ, 1 / np.sqrt(np.maximum(hertz, 1)), 0)
    noise = np.fft.irfft(np.fft.rfft(rng.standard_normal(size)) * shape)
    return np.asarray(noise / noise.std())


def _pcm(samples: NDArray[np.float64]) -> bytes:
    return np.clip(samples.round(), -32768, 32767).astype("<i2").tobytes()
