"""A cascade's `settings` in agents.yaml. Each stage imports its runtime only when it is loaded."""

from typing import Annotated, Literal

from pydantic import Field

from arena.agents.protocol import Settings
from arena.models.settings import (
    ChatEndpoint,
    LlamaStage,
    PiperStage,
    SpeechEndpoint,
    TranscriptionEndpoint,
    VadStage,
    WhisperStage,
)


class CascadeSettings(Settings):
    vad: VadStage = VadStage()
    stt: Annotated[WhisperStage | TranscriptionEndpoint, Field(discriminator="use")]
    llm: Annotated[LlamaStage | ChatEndpoint, Field(discriminator="use")]
    tts: Annotated[PiperStage | SpeechEndpoint, Field(discriminator="use")]
    dialogue: Literal["model_led", "assisted", "form_led"] = "model_led"
    guard: bool | None = None

    @property
    def is_guarded(self) -> bool:
        """A capable model infers values, as 1 from "just me", and the guard would refuse those."""
        return self.llm.use == "llama_cpp" if self.guard is None else self.guard
