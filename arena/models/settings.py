"""How a model is named in YAML: a local one, or an endpoint."""

from typing import Any, Literal

import numpy as np
from pydantic import Field

from arena.base.frozen import Frozen, Text
from arena.models.hosted.addresses import BaseUrl
from arena.models.interfaces import (
    ChatModel,
    Detector,
    Progress,
    Source,
    Transcriber,
    Voice,
    VoiceActivity,
)
from arena.models.keys import Keys, VariableName


class VadStage(Frozen):
    use: Literal["silero", "energy"] = "silero"
    interrupt_ms: int = Field(default=200, ge=32, le=2000)
    silence_ms: int = Field(default=700, ge=400, le=5000)

    def load(self, progress: Progress, keys: Keys) -> VoiceActivity:
        if self.use == "energy":
            return _Energy()
        from arena.models.local.silero import Silero

        return Silero()


class _Energy:
    """Takes anything above -40 dBFS for speech. It needs no model, and a quiet room."""

    def detector(self) -> Detector:
        return lambda window: float(np.mean(window**2) > 1e-4)


class WhisperStage(Source):
    use: Literal["whisper"]
    language: str = Field(default="en", pattern="^[a-z]{2,3}$")
    full_window: bool = False

    def load(self, progress: Progress, keys: Keys) -> Transcriber:
        from arena.models.local.whisper import Whisper

        return Whisper(self, self.language, self.full_window, progress)


class LlamaStage(Source):
    """`file` names a GGUF file. Without it, the source holds Granite 4 weights to convert."""

    use: Literal["llama_cpp"]
    file: Text | None = None

    def load(self, progress: Progress, keys: Keys) -> ChatModel:
        from arena.models.local.llama import Llama

        return Llama(self, self.file, progress)


class PiperStage(Source):
    use: Literal["piper"]
    file: Text
    speed: float = Field(default=1, ge=0.5, le=2)

    def load(self, progress: Progress, keys: Keys) -> Voice:
        from arena.models.local.piper import Piper

        return Piper(self, self.file, self.speed, progress)


class Endpoint(Frozen):
    """Any server that speaks OpenAI's HTTP API. `options` are added to each request."""

    use: Literal["openai"]
    base_url: BaseUrl
    model: Text
    api_key_env: VariableName | None = Field(default=None, exclude=True)
    options: dict[str, Any] = {}


class TranscriptionEndpoint(Endpoint):
    def load(self, progress: Progress, keys: Keys) -> Transcriber:
        from arena.models.hosted.endpoints import HostedTranscriber

        return HostedTranscriber(self, keys)


class ChatEndpoint(Endpoint):
    def load(self, progress: Progress, keys: Keys) -> ChatModel:
        from arena.models.hosted.endpoints import HostedChat

        return HostedChat(self, keys)


class SpeechEndpoint(Endpoint):
    voice: Text

    def load(self, progress: Progress, keys: Keys) -> Voice:
        from arena.models.hosted.endpoints import HostedVoice

        return HostedVoice(self, keys)


def english_voice(name: str) -> PiperStage:
    """One of Piper's US voices, as they were when the arena was tested with them."""
    return PiperStage(
        use="piper",
        repo="rhasspy/piper-voices",
        revision="787e2bde51f316fdd6727dbe37b765f37c766413",
        file=f"en/en_US/{name}/medium/en_US-{name}-medium.onnx",
    )
