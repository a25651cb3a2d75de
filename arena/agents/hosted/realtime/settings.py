"""The `realtime` provider's settings, and each dialect's way of stating them."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from arena.agents.protocol import RELAY_RATE, Briefing, Settings, VariableName
from arena.base.frozen import Text
from arena.models.addresses import BaseUrl

_URLS = {"openai": "https://api.openai.com/v1", "xai": "https://api.x.ai/v1"}
_TRANSCRIBERS = {"openai": "gpt-transcribe", "xai": "grok-transcribe"}
_PCM = {"type": "audio/pcm", "rate": RELAY_RATE}


class RealtimeSettings(Settings):
    dialect: Literal["openai", "azure", "xai", "compatible", "compatible_beta"] = "openai"
    model: Text
    voice: Text | None = None
    reasoning_effort: Text | None = None
    transcription_model: Text | None = None
    turn_detection: dict[str, Any] = {"type": "server_vad"}
    truncate: bool | None = None
    base_url: BaseUrl | None = None
    api_key_env: VariableName | None = Field(default=None, exclude=True)

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.base_url is None and self.dialect not in _URLS:
            raise ValueError(f"the dialect `{self.dialect}` needs a `base_url`")
        if "type" not in self.turn_detection:
            raise ValueError("`turn_detection` needs a `type`, such as server_vad")
        return self

    @property
    def url(self) -> str:
        return self.base_url or _URLS[self.dialect]

    @property
    def truncates(self) -> bool:
        return not self.dialect.startswith("compatible") if self.truncate is None else self.truncate

    def session(self, briefing: Briefing) -> dict[str, Any]:
        """One stray key gets the whole update refused, so only what was set is sent."""
        tools = [{"type": "function", **tool.declaration} for tool in briefing.tools]
        transcriber = self.transcription_model or _TRANSCRIBERS.get(self.dialect)
        transcription = {"model": transcriber} if transcriber else None
        session: dict[str, Any] = {
            "instructions": briefing.prompt_with_greeting,
            "tools": tools or None,
            "reasoning": {"effort": self.reasoning_effort} if self.reasoning_effort else None,
        }
        heard = _set(format=_PCM, transcription=transcription)
        flat = {"voice": self.voice, "turn_detection": self.turn_detection}
        if self.dialect == "compatible_beta":
            session |= flat | {"modalities": ["text", "audio"]}
            session |= {"input_audio_format": "pcm16", "output_audio_format": "pcm16"}
            session |= {"input_audio_transcription": transcription}
        elif self.dialect == "xai":
            session |= flat | {"audio": {"input": heard, "output": {"format": _PCM}}}
        else:
            heard["turn_detection"] = self.turn_detection
            session |= {"type": "realtime", "output_modalities": ["audio"]}
            session |= {"audio": {"input": heard, "output": _set(format=_PCM, voice=self.voice)}}
        return _set(**session)


def _set(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
