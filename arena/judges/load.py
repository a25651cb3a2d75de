"""Builds a judge from its settings. An SDK is imported only when the judge needs it."""

from collections.abc import Mapping

from arena.base.frozen import content_hash
from arena.base.problems import InputError
from arena.judges.protocol import Judge
from arena.judges.providers.acoustic import METHOD_VERSION, AcousticJudge
from arena.judges.providers.hosted import INSTRUCTIONS
from arena.judges.settings import JudgeSettings, read_settings
from arena.models.errors import AgentError
from arena.models.keys import Keys


def load_judge(name_or_file: str, environment: Mapping[str, str]) -> tuple[JudgeSettings, Judge]:
    settings, keys = read_settings(name_or_file), Keys(environment)
    if settings.use == "acoustic":
        return settings, AcousticJudge()
    try:
        if settings.use == "gemini":
            from arena.judges.providers.gemini import GeminiJudge

            return settings, GeminiJudge(settings, keys)
        from arena.judges.providers.openai_compatible import OpenAIJudge

        return settings, OpenAIJudge(settings, keys)
    except AgentError as error:
        raise InputError.at(name_or_file, None, str(error)) from error


def hash_of(settings: JudgeSettings) -> str:
    """Hashes what decides the judge's answers. Names, keys, prices and pace do not."""
    if settings.use == "acoustic":
        return content_hash([settings.use, METHOD_VERSION])
    deciding = {"use", "model", "base_url", "max_output_tokens", "options"}
    return content_hash([settings.model_dump(include=deciding), INSTRUCTIONS])
