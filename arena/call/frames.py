"""The 20 ms frame in which all audio moves through the relay."""

import numpy as np

from arena.agents.protocol import RELAY_RATE
from arena.record.speech import SOUND_LEVEL

FRAME_SECONDS = 0.02
FRAME_SAMPLES = int(RELAY_RATE * FRAME_SECONDS)
FRAME_BYTES = 2 * FRAME_SAMPLES
SILENCE = bytes(FRAME_BYTES)


def has_sound(pcm: bytes) -> bool:
    """Whether the level is above -45 dBFS: over a quiet room, and under soft speech."""
    samples = np.frombuffer(pcm, "<i2").astype(np.float32)
    return bool(samples @ samples > SOUND_LEVEL**2 * len(samples))
