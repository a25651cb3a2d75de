"""Synthetic callers' voices, which none of the agents uses."""

import functools

from arena.agents.cascade.settings import PiperStage


@functools.cache
def caller_voice(name="kristin"):
    stage = PiperStage(
        use="piper",
        repo="rhasspy/piper-voices",
        revision="787e2bde51f316fdd6727dbe37b765f37c766413",
        file=f"en/en_US/{name}/medium/en_US-{name}-medium.onnx",
    )
    return stage.load(lambda *_: None, {})
