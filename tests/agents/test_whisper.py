import numpy as np

from arena.agents.cascade.stages import LISTEN_RATE
from arena.agents.local.whisper import Whisper

SENTENCE = "This sentence lasts for about four seconds when it is said."


class StopsEarly(Whisper):
    """Hears one sentence for each burst of sound, and of more than two only the first word."""

    def __init__(self):
        self.decoded = 0

    def _in_growing_windows(self, speech):
        self.decoded += 1
        bursts = round(np.count_nonzero(speech) / LISTEN_RATE / 4)
        return "This." if bursts > 2 else " ".join([SENTENCE] * bursts)


def speech(sentences):
    return np.tile(np.r_[np.ones(4 * LISTEN_RATE), np.zeros(LISTEN_RATE // 2)], sentences)


def test_speech_after_an_early_stop_is_not_lost():
    assert StopsEarly()._transcribe(speech(3)) == " ".join([SENTENCE] * 3)


def test_a_whole_transcript_costs_one_pass():
    ears = StopsEarly()
    assert (ears._transcribe(speech(2)), ears.decoded) == (f"{SENTENCE} {SENTENCE}", 1)
