"""What a microphone picks up during the check of equipment."""

import numpy as np

from arena.people.screening import sounds
from arena.people.screening.sounds import RATE


def recording(speech=1.0, noise=0.0005, echo=0.0, delay=0.15, chatter=0.0):
    """Ten seconds at a microphone: our probe for seed 1 may leak in, and then someone speaks."""
    sound = np.random.default_rng(0).normal(0, noise, 10 * RATE)
    words = sounds.probe(2)[int(1.5 * RATE) :]
    for start, part in (
        (delay, echo * sounds.probe(1)),
        (1.3, chatter * words),
        (6, speech * words),
    ):
        sound[int(start * RATE) :][: len(part)] += part
    return (32767 * sound.clip(-1, 1)).astype("<i2").tobytes()
