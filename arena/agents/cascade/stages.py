"""What each stage of a cascade must do."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import model_validator

from arena.agents.dialogue.chat import ChatModel
from arena.frozen import Frozen, Text

LISTEN_RATE = 16_000
WINDOW_SAMPLES = 512

Samples = NDArray[np.float32]
# Gives the chance that a window holds speech. It remembers one call's earlier windows.
Detector = Callable[[Samples], float]


class Source(Frozen):
    """A repository on the model hub, or a folder with the same files."""

    repo: Text | None = None
    revision: Text | None = None
    path: Text | None = None

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if (self.repo is None) == (self.path is None):
            raise ValueError("give either `repo` or `path`")
        return self


class VoiceActivity(Protocol):
    def detector(self) -> Detector: ...


class Transcriber(Protocol):
    async def transcribe(self, speech: Samples) -> str: ...


class Voice(Protocol):
    async def speak(self, text: str) -> bytes:
        """One sentence, at the relay's rate."""


class NoAudio:
    """Takes the place of the three stages that a typed call does not need."""

    def detector(self) -> Detector:
        return lambda window: 0

    async def transcribe(self, speech: Samples) -> str:
        return ""

    async def speak(self, text: str) -> bytes:
        return b""


@dataclass(frozen=True)
class Stages:
    vad: VoiceActivity
    stt: Transcriber
    llm: ChatModel
    tts: Voice
