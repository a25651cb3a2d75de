"""Synthetic callers' voices, which none of the agents uses."""

import functools

from arena.rehearsal.settings import VOICES


@functools.cache
def caller_voice(name="kristin"):
    return VOICES[name].load(lambda *_: None, {})
