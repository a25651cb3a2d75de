"""The companies that a study's audio may reach, for the consent page."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from arena.catalog.study import Study

UNNAMED = "other speech services that the researchers have chosen"

_DIALECTS = {"openai": "OpenAI", "azure": "Microsoft Azure", "xai": "xAI"}
_PROVIDERS = {"gemini": "Google", "elevenlabs": "ElevenLabs"}
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


def vendors(study: Study) -> list[str]:
    """An address must not reach a browser, so `consent.vendors` has to name what is behind it."""
    found: set[str] = set()
    for agent in study.enabled_agents:
        if agent.provider == "cascade":
            found.update(_of_stages(agent.settings))
        elif agent.provider == "realtime":
            known = _DIALECTS.get(agent.settings.get("dialect", "openai"))
            found.update([known] if known else _at(agent.settings.get("base_url")))
        else:
            found.add(_PROVIDERS.get(agent.provider, UNNAMED))
    found.update(_of_stages(study.settings.review.model_dump(mode="json")))
    listed = set(study.settings.consent.vendors)
    return sorted((found - {UNNAMED}) | listed) + [UNNAMED] * (UNNAMED in found and not listed)


def _of_stages(settings: dict[str, Any]) -> Iterator[str]:
    for stage in settings.values():
        if isinstance(stage, dict) and stage.get("use") == "gemini":
            yield _PROVIDERS["gemini"]
        elif isinstance(stage, dict) and stage.get("use") == "openai":
            yield from _at(stage.get("base_url"))


def _at(base_url: str | None) -> list[str]:
    host = urlsplit(base_url).hostname if base_url else "api.openai.com"
    return [] if host in _THIS_MACHINE else ["OpenAI" if host == "api.openai.com" else UNNAMED]
