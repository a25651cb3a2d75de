"""Finds the class behind a `provider` in agents.yaml."""

from importlib.metadata import entry_points
from typing import Any

from arena.agents.protocol import Agent

GROUP = "arena.providers"


def provider_names() -> list[str]:
    return sorted(entry_points(group=GROUP).names)


def load_provider(name: str) -> type[Agent[Any]]:
    """Raises ValueError if the provider's package is broken."""
    try:
        provider = entry_points(group=GROUP)[name].load()
    except Exception as error:
        raise ValueError(f"the provider `{name}` cannot be loaded: {error}") from error
    if not (isinstance(provider, type) and issubclass(provider, Agent)):
        raise ValueError(f"the provider `{name}` is no subclass of arena.agents.protocol.Agent")
    return provider
