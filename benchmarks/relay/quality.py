"""What the relay's Opus does to voices: python -m benchmarks.relay.quality SPEECH_FOLDER...

Each folder of WAV or FLAC files is one voice. Needs `pip install pesq pystoi`.
"""

import sys
from pathlib import Path

import numpy as np
import soundfile
import soxr
from pesq import pesq
from pystoi import stoi
from scipy import signal

from arena.agents.protocol import RELAY_RATE
from arena.call.frames import FRAME_SAMPLES
from arena.call.relay import opus

_CODEC_DELAY = 60  # Samples.
_PESQ_RATE = 16_000
_PEAK = 16_000
CODECS = {
    "the relay": opus.Encoder,
    "the same at 64 kbit/s": lambda: opus.Encoder(64_000),
    "the same at 32 kbit/s": lambda: opus.Encoder(32_000),
}


def read(path: Path) -> np.ndarray:
    sound, rate = soundfile.read(path, always_2d=True)
    sound = soxr.resample(sound[:, 0], rate, RELAY_RATE)
    return np.rint(sound * _PEAK / np.abs(sound).max())


def through(encoder, sound: np.ndarray) -> np.ndarray:
    decoder = opus.Decoder()
    padded = np.pad(sound, (0, 2 * FRAME_SAMPLES - len(sound) % FRAME_SAMPLES)).astype("<i2")
    frames = (frame.tobytes() for frame in padded.reshape(-1, FRAME_SAMPLES))
    pcm = b"".join(decoder.decode(encoder.encode(frame)) for frame in frames)
    return np.frombuffer(pcm, "<i2")[_CODEC_DELAY:][: len(sound)].astype(float)


def wideband_pesq(clean: np.ndarray, heard: np.ndarray) -> float:
    return pesq(_PESQ_RATE, *(soxr.resample(s, RELAY_RATE, _PESQ_RATE) for s in (clean, heard)))


def flaws(sound: np.ndarray) -> dict[str, np.ndarray]:
    """Slight faults of a voice, which a listener should still hear through the relay."""
    hiss = np.random.default_rng(0).normal(0, sound.std() * 10 ** (-45 / 20), len(sound))
    muffling = signal.butter(8, 3400, fs=RELAY_RATE, output="sos")
    return {
        "none": sound,
        "hiss at -45 dB": sound + hiss,
        "telephone band": signal.sosfiltfilt(muffling, sound),
        "clipped at half": sound.clip(-_PEAK / 2, _PEAK / 2),
    }


def main(folders: list[Path]) -> None:
    voices = {
        folder.name: [read(p) for p in sorted(folder.iterdir()) if p.suffix in (".wav", ".flac")]
        for folder in folders
    }
    clips = [clip for voice in voices.values() for clip in voice]
    print(f"{len(clips)} clips. Wideband PESQ is at most 4.64, and extended STOI at most 1.")
    for name, encoder in CODECS.items():
        for voice, own in voices.items():
            pairs = [(clip, through(encoder(), clip)) for clip in own]
            scores = [wideband_pesq(*pair) for pair in pairs]
            clear = np.mean([stoi(*pair, RELAY_RATE, extended=True) for pair in pairs])
            print(
                f"{name:24}{voice:24}PESQ {np.mean(scores):.2f}, worst {min(scores):.2f}; "
                f"STOI {clear:.4f}"
            )
    for flaw in flaws(clips[0]):
        pairs = [(clip, flaws(clip)[flaw]) for clip in clips]
        before = np.mean([wideband_pesq(*pair) for pair in pairs])
        after = np.mean([wideband_pesq(a, through(opus.Encoder(), b)) for a, b in pairs])
        print(f"Flaw: {flaw:18}PESQ {before:.2f} before the relay, {after:.2f} after")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
