"""Synthetic callers' voices, which none of the agents uses."""

import functools

from arena.models.load import load_voice
from arena.rehearsal.settings import VOICES


@functools.cache
def caller_voice(name="kristin"):
    return load_voice(VOICES[name], {})
