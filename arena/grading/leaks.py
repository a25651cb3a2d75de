"""Finds places where an agent gave away who made it."""

import re
from collections.abc import Iterable

# Names that are also everyday words or first names count only in a model's full name.
_NAMES = re.compile(
    r"\b(open ?ai|chat ?gpt|gpt(?:-?\d\w*)?|gemini|deepmind|grok|xai|eleven ?labs|anthropic|ibm"
    r"|granite(?= \d| model|,? an? (?:ai|large|language))|qwen|mistral|llama(?= ?\d)"
    r"|(?<=by )(?:google|meta|amazon|microsoft))\b",
    re.IGNORECASE,
)


def identity_leaks(agent_lines: Iterable[str]) -> list[str]:
    return sorted({name.lower() for line in agent_lines for name in _NAMES.findall(line)})


def without_names(agent_line: str) -> str:
    return _NAMES.sub("[name]", agent_line)
