"""A judge on the Gemini API."""

import httpx
from google import genai
from google.genai import errors, types
from pydantic import ValidationError

from arena.agents.errors import AgentError
from arena.agents.hosted import faults
from arena.agents.keys import Keys
from arena.judges.hosted import INSTRUCTIONS, TIMEOUT_SECONDS, HostedJudge, Reply, Sound
from arena.judges.settings import HostedSettings


class GeminiJudge(HostedJudge):
    def __init__(self, settings: HostedSettings, keys: Keys) -> None:
        super().__init__(settings, keys)
        try:
            self._config = types.GenerateContentConfig.model_validate(
                {"temperature": 0, "response_mime_type": "application/json"}
                | settings.options
                | {"system_instruction": INSTRUCTIONS}
                | {"max_output_tokens": settings.max_output_tokens}
                | {"automatic_function_calling": {"disable": True}}
            )
        except ValidationError as error:
            wrong = ".".join(map(str, error.errors()[0]["loc"]))
            raise AgentError("arena", f"Gemini has no use for `options.{wrong}`.") from error
        options = types.HttpOptions(
            base_url=settings.base_url,
            # The SDK's own default is not known to serve preview models.
            api_version="v1beta",
            timeout=TIMEOUT_SECONDS * 1000,
            # The SDK's own retries would escape the run's pace and its cap.
            retry_options=types.HttpRetryOptions(attempts=1),
            # Otherwise the SDK takes aiohttp if that is installed, and raises its errors.
            httpx_async_client=httpx.AsyncClient(),
        )
        self._http = options.httpx_async_client
        # Given no key, the SDK would send GEMINI_API_KEY to whichever server this is.
        self._client = genai.Client(
            vertexai=False, api_key=self._key or "none", http_options=options
        )

    async def _ask(self, parts: list[str | Sound]) -> Reply:
        try:
            answer = await self._client.aio.models.generate_content(
                model=self._settings.model,
                contents=types.Content(role="user", parts=list(map(_part, parts))),
                config=self._config,
            )
        except errors.APIError as error:
            raise faults.from_status(error.code, str(error.message or error.details)) from error
        except httpx.HTTPError as error:
            raise faults.unreachable(error) from error
        except ValueError as error:
            raise faults.outage("its answer was not the Gemini API's") from error
        blocked = answer.prompt_feedback and answer.prompt_feedback.block_reason
        if not answer.candidates and not blocked:
            raise faults.outage("its answer held no candidate")
        ending = answer.candidates[0].finish_reason if answer.candidates else blocked
        text = answer.text or f"no text, and it ended with {ending and ending.value}"
        if (usage := answer.usage_metadata) is None:
            return Reply(text)
        details = usage.prompt_tokens_details or ()
        audio = sum(part.token_count or 0 for part in details if part.modality == "AUDIO")
        output = (usage.candidates_token_count or 0) + (usage.thoughts_token_count or 0)
        return Reply(text, usage.prompt_token_count, audio, output)

    async def aclose(self) -> None:
        if self._http:
            await self._http.aclose()


def _part(part: str | Sound) -> types.Part:
    if isinstance(part, str):
        return types.Part.from_text(text=part)
    return types.Part.from_bytes(data=part.data, mime_type=f"audio/{part.format}")
