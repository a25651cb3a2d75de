"""Keeps invented arguments from the tools. Unguarded, a small model books "John Doe"."""

from dataclasses import dataclass
from typing import Any

from arena.agents.protocol import ToolSpec
from arena.values.evidence import Evidence, Schema, kind_of, words_of


@dataclass(frozen=True)
class Checked:
    arguments: dict[str, Any]
    missing: list[str]
    invented: dict[str, Any]


def never_given(tool: ToolSpec, evidence: Evidence) -> list[str]:
    """The required dates, times and phone numbers that the model could only make up."""
    properties = tool.properties
    return [
        name
        for name in tool.required
        if kind_of(properties[name]) in ("date", "time", "phone")
        and evidence.last_said(properties[name]) is None
        and not any(
            evidence.mentions(properties[name], text, expected=True)
            for text in evidence.returned + evidence.said[-1:]
        )
    ]


def check(tool: ToolSpec, proposed: dict[str, Any], evidence: Evidence) -> Checked:
    """An invented date, time or phone number gives way to the caller's, if there is one."""
    arguments, invented = {}, {}
    for name, schema in tool.properties.items():
        value = evidence.supported(schema, proposed.get(name))
        if isinstance(value, str) and kind_of(schema) == "code":
            value = _whole_code(value, evidence)
        if value is None and _is_paraphrase(schema, proposed.get(name), evidence):
            value = proposed[name]
        if value is None and proposed.get(name) not in (None, ""):
            invented[name] = proposed[name]
        if value is None and name in tool.required:
            value = evidence.last_said(schema)
            # With a check-in and a check-out, the caller's last date could be either.
            formats = [other.get("format") for other in tool.properties.values()]
            value = value if formats.count(schema.get("format")) == 1 else None
        if value is not None:
            arguments[name] = value
    return Checked(arguments, [name for name in tool.required if name not in arguments], invented)


def _whole_code(code: str, evidence: Evidence) -> str:
    """A small model drops the start or the end of a code, and then does so every time."""
    words = {word.upper() for text in evidence.said + evidence.returned for word in words_of(text)}
    longer = [word for word in words if code in word and not word.isalpha()]
    return longer[0] if len(longer) == 1 and code not in words else code


def _is_paraphrase(schema: Schema, value: Any, evidence: Evidence) -> bool:
    """Free text may be reworded, as long as half of its words are the caller's."""
    if not isinstance(value, str) or kind_of(schema) != "text" or "enum" in schema:
        return False
    words, heard = words_of(value), set(words_of(" ".join(evidence.said)))
    return len(words) > 2 and 2 * sum(word in heard for word in words) >= len(words)
