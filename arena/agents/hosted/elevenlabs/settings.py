"""The `elevenlabs` provider's settings, and the overrides that they lead to."""

from typing import Annotated, Any

from pydantic import Field

from arena.agents.protocol import Settings, VariableName
from arena.base.frozen import Text, matching
from arena.models.addresses import BaseUrl


class ElevenLabsSettings(Settings):
    agent_id: Annotated[str, matching("[A-Za-z0-9_-]+", "the id alone, such as agent_01abc")]
    llm: Text | None = None
    reasoning_effort: Text | None = None
    voice_id: Text | None = None
    tts_model: Text | None = None
    base_url: BaseUrl = "https://api.elevenlabs.io"
    api_key_env: VariableName = Field(default="ELEVENLABS_API_KEY", exclude=True)

    def overrides(self, prompt: str, greeting: str, tool_ids: list[str]) -> dict[str, Any]:
        # A prompt that comes without `tool_ids` leaves the agent with no tools.
        model: dict[str, Any] = {"prompt": prompt, "tool_ids": tool_ids}
        model |= self.model_dump(include={"llm", "reasoning_effort"}, exclude_none=True)
        voice = {"voice_id": self.voice_id, "model_id": self.tts_model}
        voice = {name: value for name, value in voice.items() if value}
        agent = {"agent": {"prompt": model, "first_message": greeting}}
        return agent | ({"tts": voice} if voice else {})
