"""Reads a list from a caller's words: several choices, each perhaps with its number."""

import re
from typing import Any

from arena.agents.dialogue.phrases import plain
from arena.values.evidence import Schema, words_of
from arena.values.numbers import with_digits

_TAKEN_OUT = re.compile(r"(?i)\b(no|not|without|remove|drop|cancel|instead of)\b")
_CLAUSE = re.compile(r"(?i)[,.:;] | and |(?= instead of )")


def is_listable(schema: Schema) -> bool:
    return schema.get("type") == "array" and _parts(schema["items"]) is not None


def updated_list(schema: Schema, text: str, known: list[Any]) -> list[Any] | None:
    """`known`, with what the caller adds, changes or takes out. None if `text` names nothing."""
    parts = _parts(schema["items"])
    assert parts
    choices, key, count = parts
    items = {item[key] if key else item: item for item in known}
    found = False
    for clause in _CLAUSE.split(text):
        if (choice := _choice_in(clause, choices)) is None:
            continue
        found, number = True, re.search(r"\b\d+\b", with_digits(clause))
        if _TAKEN_OUT.search(clause):
            items.pop(choice, None)
        elif key and count and (number or choice not in items):
            items[choice] = {key: choice, count: int(number[0]) if number else 1}
        elif not key:
            items[choice] = choice
    return list(items.values()) if found and items else None


def _parts(item: Schema) -> tuple[list[Any], str | None, str | None] | None:
    """The choices, and for a list of objects the names of the choice and of its number."""
    if "enum" in item:
        return item["enum"], None, None
    fields = item.get("properties", {})
    keys = [name for name, schema in fields.items() if "enum" in schema]
    counts = [name for name, schema in fields.items() if schema.get("type") == "integer"]
    if len(keys) == len(counts) == 1 and len(fields) == 2:
        return fields[keys[0]]["enum"], keys[0], counts[0]
    return None


def _choice_in(clause: str, choices: list[Any]) -> Any:
    """A word that several choices share tells nothing."""
    heard = {word[:4] for word in words_of(clause)}
    words = [{word[:4] for word in words_of(plain(str(choice)))} for choice in choices]
    scores = [sum(sum(w in other for other in words) == 1 for w in own & heard) for own in words]
    return choices[scores.index(max(scores))] if max(scores) else None
