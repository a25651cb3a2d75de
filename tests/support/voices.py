"""Synthetic callers' voices, which none of the agents uses."""

import functools

from arena.callers.settings import VOICES


@functools.cache
def caller_voice(name="kristin"):
    return VOICES[name].load(lambda *_: None, {})
