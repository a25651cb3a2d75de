"""What the benchmark's callers and agents say, and how a chirp is found again."""

import functools

import av
import numpy as np
import soundfile
import soxr
from scipy import signal

from arena.agents.protocol import RELAY_RATE
from arena.call.frames import FRAME_SAMPLES, RTP_FRAME, RTP_RATE
from arena.call.relay.opus import Decoder
from arena.operations.agent_checks.callers import CHECK_FOLDER

_TIMES = np.arange(int(0.06 * RELAY_RATE)) / RELAY_RATE
CHIRP = signal.chirp(_TIMES, 500, _TIMES[-1], 5000) * np.hanning(len(_TIMES))


@functools.cache
def speech() -> np.ndarray:
    """Five seconds."""
    clips = [soundfile.read(path, dtype="int16")[0] for path in sorted(CHECK_FOLDER.glob("*.flac"))]
    return np.concatenate(clips)[: 5 * RELAY_RATE]


@functools.cache
def caller_packets() -> list[bytes]:
    """Speech, a pause, faint noise and a chirp each second, encoded as a browser would."""
    sound = np.concatenate([speech() * 0.3, np.zeros(RELAY_RATE)])
    sound += np.random.default_rng(0).normal(0, 20, len(sound))
    for start in range(RELAY_RATE // 2, len(sound), RELAY_RATE):
        sound[start : start + len(CHIRP)] = 12_000 * CHIRP
    wide = soxr.resample(sound, RELAY_RATE, RTP_RATE).astype("<i2")
    codec = av.CodecContext.create("libopus", "w")
    codec.sample_rate, codec.bit_rate, codec.layout, codec.format = RTP_RATE, 32_000, "mono", "s16"
    codec.options = {"application": "voip", "fec": "1", "packet_loss": "2"}
    packets = []
    for start in range(0, len(wide), RTP_FRAME):
        frame = av.AudioFrame.from_ndarray(wide[None, start : start + RTP_FRAME], "s16", "mono")
        frame.sample_rate, frame.pts = RTP_RATE, start
        packets += map(bytes, codec.encode(frame))
    return packets


def on_the_wire(packets: list[tuple[float, bytes]]) -> tuple[np.ndarray, np.ndarray]:
    """The samples, and for each the time of its packet plus its place in that packet."""
    decoder = Decoder()
    pieces = [(at, np.frombuffer(decoder.decode(payload), "<i2")) for at, payload in packets]
    times = [at + np.arange(len(piece)) / RELAY_RATE for at, piece in pieces]
    return np.concatenate([piece for _, piece in pieces]).astype(float), np.concatenate(times)


def chirp_times(packets: list[tuple[float, bytes]]) -> np.ndarray:
    samples, times = on_the_wire(packets)
    match = np.abs(signal.hilbert(signal.correlate(samples, CHIRP, "valid")))
    peaks, _ = signal.find_peaks(match, height=0.5 * match.max(), distance=20 * FRAME_SAMPLES)
    return times[peaks]
