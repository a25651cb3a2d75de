"""Checks a tool's arguments against its schema, and gives each value its one spelling."""

import json
import re
from collections.abc import Callable
from typing import Any

from jsonschema import Draft202012Validator

from arena.catalog.tool_schemas.tool_schema import Tool
from arena.values.kinds import Kind, Locale, stored
from arena.values.reading import read_given
from arena.values.spelling import fold

MAX_TEXT_LENGTH = 2_000

Reader = Callable[[Kind, str, Locale], str | int | float]


def normalise_arguments(tool: Tool, arguments: Any, locale: Locale) -> dict[str, Any]:
    """Raises ValueError with a message that tells the agent what to fix."""
    if not isinstance(arguments, dict):
        raise ValueError("the arguments must be a JSON object")
    return _normalise_object(tool.parameters, arguments, locale, read_given)


def normalise_value(
    name: str, schema: dict[str, Any], value: Any, locale: Locale, read: Reader = stored
) -> Any:
    """By default, the value is read as a scenario's author wrote it."""
    if schema["type"] == "object" and isinstance(value, dict):
        return _normalise_object(schema, value, locale, read)
    if "items" in schema and isinstance(value, list):
        value = [normalise_value(name, schema["items"], item, locale, read) for item in value]
        if not schema.get("ordered"):
            value.sort(key=lambda item: json.dumps(item, sort_keys=True).casefold())
        schema = {key: rule for key, rule in schema.items() if key != "items"}
    value = _as_declared_type(name, schema, value, locale, read)
    if isinstance(value, str):
        value = _normalise_text(name, schema, value, locale, read)
    for error in Draft202012Validator(schema).iter_errors(value):
        raise ValueError(f"{name}: {error.message[:300]}")
    return value


def _normalise_object(
    schema: dict[str, Any], value: dict[str, Any], locale: Locale, read: Reader
) -> dict[str, Any]:
    properties = schema.get("properties", {})
    given = {key: item for key, item in value.items() if item not in (None, "")}
    if unknown := [key for key in given if key not in properties]:
        raise ValueError(f"unknown argument: {', '.join(unknown)[:300]}")
    if missing := [key for key in schema.get("required", ()) if key not in given]:
        raise ValueError(f"missing argument: {', '.join(missing)}")
    defaults = {key: rule["default"] for key, rule in properties.items() if "default" in rule}
    return {
        key: normalise_value(key, properties[key], item, locale, read if key in given else stored)
        for key, item in (defaults | given).items()
    }


def _as_declared_type(
    name: str, schema: dict[str, Any], value: Any, locale: Locale, read: Reader
) -> Any:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if schema["type"] == "string" and type(value) in (int, float):
        return str(value)
    if schema["type"] == "boolean" and isinstance(value, str):
        return {"true": True, "false": False}.get(value.lower(), value)
    if schema["type"] in ("integer", "number") and type(value) in (int, float, str):
        # A JSON number can be read in one way only.
        read = read if isinstance(value, str) else stored
        try:
            return read(schema.get("kind", "quantity"), str(value)[:MAX_TEXT_LENGTH], locale)
        except ValueError as error:
            raise ValueError(f"{name}: {str(value)[:80]!r} {error}") from error
    return value


def _normalise_text(
    name: str, schema: dict[str, Any], text: str, locale: Locale, read: Reader
) -> str:
    if len(text) > MAX_TEXT_LENGTH:
        raise ValueError(f"{name} is longer than {MAX_TEXT_LENGTH} characters")
    if "enum" in schema:
        same = (choice for choice in schema["enum"] if _letters(str(choice)) == _letters(text))
        return text if text in schema["enum"] else str(next(same, text))
    try:
        return str(read(schema.get("kind", "text"), text, locale))
    except ValueError as error:
        raise ValueError(f"{name}: {text!r} {error}") from error


def _letters(text: str) -> str:
    return re.sub(r"[\s_-]", "", fold(text))
