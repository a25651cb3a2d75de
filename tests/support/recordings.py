"""Builds two-channel recordings whose gaps, overlaps and faults are known."""

import io
from typing import NamedTuple

import av
import numpy as np
import soundfile
import soxr
from scipy import fft, signal

RATE = 24_000

# Where the words begin and end in speech/turn_00N.wav. Model-labelled from spectrograms, beside
# the letter times of wav2vec2-base-960h. Breaths, lip clicks and the room's ring are outside.
WORD_BOUNDARIES = [
    *((0.85, 4.58), (0.79, 2.18), (0.83, 2.15), (1.09, 2.35)),
    *((0.92, 2.21), (0.67, 4.95), (0.82, 5.98), (0.91, 3.44)),
]


class Clip(NamedTuple):
    samples: np.ndarray
    start: float
    end: float

    @property
    def seconds(self):
        return self.end - self.start


def reference_clips(reference_data):
    return [
        Clip(soundfile.read(reference_data / f"speech/turn_{number:03}.wav")[0], *words)
        for number, words in enumerate(WORD_BOUNDARIES)
    ]


def babble(seconds, hertz=120, syllables_per_second=4):
    """A vowel that swells into syllables, with exact edges. Its pitch falls by four semitones."""
    time = np.arange(round(seconds * RATE)) / RATE
    phase = 2 * np.pi * np.cumsum(hertz * 2 ** ((2 - 4 * time / seconds) / 12)) / RATE
    cycle = np.linspace(0, 2 * np.pi, 8193)
    shape = sum(np.sin(k * cycle + k * k) / k for k in range(1, 3500 // hertz))
    wave = np.interp(phase % (2 * np.pi), cycle, shape)
    # Syllables of uneven length, so that no two clips rise and fall together.
    count = max(round(seconds * syllables_per_second), 1)
    lengths = np.random.default_rng([len(time), hertz]).uniform(0.6, 1.4, count)
    edges = np.cumsum([0, *lengths]) / lengths.sum() * seconds
    swell = 0.15 + 0.85 * np.sin(np.pi * np.interp(time, edges, range(count + 1))) ** 2
    fade = np.minimum(np.minimum(time, seconds - time) / 0.01, 1)
    return Clip(0.1 * wave * swell * fade, 0, seconds)


def place(seconds, caller=(), agent=()):
    """Each side is a list of (the time of the first word, clip)."""
    audio = np.zeros((round(seconds * RATE), 2))
    for channel, clips in enumerate((caller, agent)):
        for at, clip in clips:
            first = round((at - clip.start) * RATE)
            samples = clip.samples[: len(audio) - first]
            audio[first : first + len(samples), channel] += samples
    return audio


def dialogue(questions, answers, gaps):
    """Each answer begins its gap after its question ends."""
    caller, agent, now = [], [], 2.0
    for question, answer, gap in zip(questions, answers, gaps, strict=True):
        caller.append((now, question))
        agent.append((now + question.seconds + gap, answer))
        now += question.seconds + gap + answer.seconds + 1.5
    return place(now, caller, agent)


def speech_rms(mono):
    """Over the 20 ms frames within 25 dB of the loudest."""
    power = np.square(mono[: len(mono) // 480 * 480]).reshape(-1, 480).mean(axis=1)
    return np.sqrt(power[power > power.max() / 10**2.5].mean())


def noise(kind, length, seed=0):
    """At a mean square of 1."""
    random = np.random.default_rng(seed)
    size = fft.next_fast_len(length, real=True)
    time, hertz = np.arange(length) / RATE, np.maximum(fft.rfftfreq(size, 1 / RATE), 40)
    slope = {"white": 0, "pink": 0.5, "brown": 1, "hum": 0.5, "swelling": 0.5}[kind]
    made = fft.irfft(fft.rfft(random.normal(size=size)) / hertz**slope, size)[:length]
    made /= made.std()
    if kind == "hum":
        cycle = sum(np.sin(2 * np.pi * 60 * k * time[: RATE // 60] + k) / k for k in range(1, 12))
        made = made / 5 + np.resize(cycle, length)
    if kind == "swelling":
        made *= 10 ** (3 * np.sin(2 * np.pi * time / 7) / 20)
    return made / made.std()


def in_noise(audio, kind, snr_db, channels=(0, 1), seed=0):
    noisy = audio.copy()
    for channel in channels:
        level = speech_rms(audio[:, channel]) / 10 ** (snr_db / 20)
        noisy[:, channel] += level * noise(kind, len(audio), seed + channel)
    return noisy


def with_echo(audio, gain_db, delay, ring=0.3):
    """The agent, through a loudspeaker and a room, in the caller's channel."""
    time = np.arange(int(ring * RATE)) / RATE
    room = np.random.default_rng(0).normal(size=len(time)) * 10 ** (-3 * time / ring)
    room *= 0.5 / np.linalg.norm(room)
    room[0] = 1
    echo = signal.fftconvolve(audio[:, 1], np.pad(room, (round(delay * RATE), 0)))[: len(audio)]
    echo *= 10 ** (gain_db / 20) * speech_rms(audio[:, 0]) / speech_rms(echo)
    return audio + np.outer(echo, (1, 0))


def gated(audio):
    """Digital silence wherever a channel is quiet, as noise suppression leaves it."""
    result = audio.copy()
    for mono in result.T:
        high = signal.sosfilt(signal.butter(4, 200, "high", fs=RATE, output="sos"), mono)
        power = signal.fftconvolve(high**2, np.ones(240) / 240, "same")
        is_open = power > speech_rms(high) ** 2 / 10**2.5
        held = signal.fftconvolve(is_open, np.ones(2400))[240 : 240 + len(mono)] > 0.5
        mono *= signal.fftconvolve(held, np.ones(240) / 240, "same").round(6)
    return result


def through_opus(audio, bit_rate=24_000):
    """Each channel coded alone, as in a call."""
    channels = []
    for mono in audio.T:
        file = io.BytesIO()
        with av.open(file, "w", "ogg") as container:
            stream = container.add_stream("libopus", RATE, {"application": "voip"}, layout="mono")
            stream.bit_rate = bit_rate
            frame = av.AudioFrame.from_ndarray(mono[None].astype(np.float32), "flt", "mono")
            frame.sample_rate = RATE
            container.mux([*stream.encode(frame), *stream.encode(None)])
        file.seek(0)
        decoded, rate = soundfile.read(file)
        channels.append(soxr.resample(decoded, rate, RATE)[: len(mono)])
    return np.column_stack(channels)


def plant(mono, kind, at, size):
    """`size` is a dropout's seconds, a click's or pop's height, or the share left unclipped."""
    first = round(at * RATE)
    if kind == "dropout":
        mono[first : first + round(size * RATE)] = 0
    elif kind == "click":
        mono[first] += size
    elif kind == "pop":
        mono[first : first + RATE // 200] += size * np.exp(-np.arange(RATE // 200) / (RATE / 1000))
    else:
        part = mono[first - RATE // 10 : first + RATE // 10]
        ceiling = size * np.abs(part).max()
        part[:] = np.clip(part, -ceiling, ceiling)
