"""Opus through PyAV's public interface. It costs more, and its concealment is our own."""

import av
import numpy as np

from arena.agents.protocol import RELAY_RATE
from arena.call.frames import FRAME_BYTES, FRAME_SAMPLES, RTP_RATE, SILENCE, crossfade

_STEP = RTP_RATE // RELAY_RATE
# A windowed sinc. A library's resampler would hold samples back, which costs a whole frame.
_TAPS = np.sinc(np.arange(-32, 33) * 0.95 / _STEP) * np.kaiser(65, 7)
_TAPS /= _TAPS.sum()
_DECAY = np.linspace(1, 0.6, FRAME_SAMPLES)
_JOIN_BYTES = FRAME_BYTES // 2


class Encoder:
    def __init__(self, bitrate: int, complexity: int) -> None:
        self._codec = av.CodecContext.create("libopus", "w")
        self._codec.sample_rate, self._codec.bit_rate = RELAY_RATE, bitrate
        self._codec.layout, self._codec.format = "mono", "s16"
        self._codec.options = {"application": "lowdelay", "compression_level": str(complexity)}
        self._samples = 0

    def encode(self, frame: bytes) -> bytes:
        sound = av.AudioFrame("s16", "mono", FRAME_SAMPLES)
        sound.planes[0].update(frame)
        sound.sample_rate, sound.pts = RELAY_RATE, self._samples
        self._samples += FRAME_SAMPLES
        [packet] = self._codec.encode(sound)
        return bytes(packet)


class Decoder:
    def __init__(self) -> None:
        self._codec = av.CodecContext.create("libopus", "r")
        self._codec.layout, self._codec.format = "mono", "s16"
        self._unfiltered = np.zeros(len(_TAPS) - 1)
        self._last: bytes = SILENCE
        self._concealing = False

    def decode(self, packet: bytes) -> bytes:
        """Empty if the packet is damaged."""
        try:
            [sound] = self._codec.decode(av.Packet(packet))
        except (av.FFmpegError, ValueError):
            return b""
        wide = np.concatenate([self._unfiltered, sound.to_ndarray()[0]])
        self._unfiltered = wide[1 - len(_TAPS) :]
        narrow = np.convolve(wide, _TAPS, "valid")[::_STEP]
        pcm: bytes = np.rint(narrow).clip(-32768, 32767).astype("<i2").tobytes()
        if self._concealing:
            join = min(len(pcm), _JOIN_BYTES)
            pcm = crossfade(self.conceal()[:join], pcm[:join]) + pcm[join:]
        self._last, self._concealing = (self._last + pcm)[-FRAME_BYTES:], False
        return pcm

    def conceal(self, following: bytes | None = None) -> bytes:
        """The last frame backwards and fading, which keeps its spectrum and joins it smoothly."""
        mirrored = np.frombuffer(self._last, "<i2")[::-1] * _DECAY
        self._last, self._concealing = bytes(mirrored.astype("<i2").tobytes()), True
        return self._last
