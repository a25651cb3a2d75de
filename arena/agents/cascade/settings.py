"""A cascade's `settings` in agents.yaml."""

from typing import Literal

from arena.agents.protocol import Settings
from arena.models.settings import ChatStage, TranscriberStage, VadStage, VoiceStage


class CascadeSettings(Settings):
    vad: VadStage = VadStage()
    stt: TranscriberStage
    llm: ChatStage
    tts: VoiceStage
    dialogue: Literal["model_led", "assisted", "form_led"] = "model_led"
    guard: bool | None = None

    @property
    def is_guarded(self) -> bool:
        """A capable model infers values, as 1 from "just me", and the guard would refuse those."""
        return self.llm.use == "llama_cpp" if self.guard is None else self.guard
