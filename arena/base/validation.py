"""Words pydantic's errors for users: which setting is wrong, and what it should be.

No message repeats the value, which may be a secret.
"""

import difflib
import functools
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

# The keys and list positions that lead to a value.
Place = tuple[str | int, ...]
Faults = Iterator[tuple[Place, str]]

# What the value should be, by how the error's type begins. The first that fits is used.
_WANTED: dict[str | tuple[str, ...], str] = {
    "literal_error": "{expected}",
    "enum": "{expected}",
    "union_tag_invalid": "one of {expected_tags}",
    "greater_than_equal": "at least {ge:.15g}",
    "greater_than": "more than {gt:.15g}",
    "less_than_equal": "at most {le:.15g}",
    "less_than": "less than {lt:.15g}",
    "too_short": "a list of at least {min_length}",
    "too_long": "a list of at most {max_length}",
    "string_too_short": "text of {min_length} or more characters",
    "string_too_long": "text of at most {max_length} characters",
    "string_pattern_mismatch": "text that matches {pattern}",
    "string": "text; put it in quotes if it is meant as written",
    "bool": "true or false",
    "int": "a whole number, such as 12",
    "decimal_max_places": "a number with at most {decimal_places} decimal places",
    ("float", "finite", "decimal"): "a plain number, such as 0.5",
    "date": "a day of the calendar, written as YYYY-MM-DD",
    "ip_any_address": "an IP address, such as 203.0.113.7",
    ("tuple", "list", "set"): "a list, such as [one, two]",
    ("dict", "model"): "`key: value` lines",
}


def explain(error: ValidationError, model: type[BaseModel], data: Any) -> Faults:
    """Yields each wrong place in `data`, once, with what to do about it."""
    by_place: dict[Place, list[ErrorDetails]] = {}
    for found in error.errors():
        by_place.setdefault(_place(found, data), []).append(found)
    holders = {place[:length] for place in by_place for length in range(len(place))}
    for place, errors in by_place.items():
        # Pydantic leaves out a list's wrong entries, and then finds the list too short.
        if errors[0]["type"] != "too_short" or place not in holders:
            yield place, cause(errors, model)


def about(place: Sequence[str | int], message: str) -> str:
    """Puts the setting's name, such as `consent.audio_days`, before the message."""
    name = ".".join(step for step in place if isinstance(step, str))
    if not name:
        return message
    entry = f", entry {place[-1] + 1}" if isinstance(place[-1], int) else ""
    return f"`{name}`{entry}: {message}"


def _place(error: ErrorDetails, data: Any) -> Place:
    """Follows the error's location through `data`, to drop the steps that pydantic adds."""
    place: list[str | int] = []
    for step in error["loc"]:
        is_key = isinstance(data, dict) and step in data
        if is_key or (isinstance(data, list) and isinstance(step, int)):
            place.append(step)
            data = data[step]
    if error["type"] == "missing":
        place.append(error["loc"][-1])
    elif error["type"].startswith("union_tag"):
        place.append(error["ctx"]["discriminator"].strip("'"))
    return tuple(place)


def cause(errors: list[ErrorDetails], model: type[BaseModel] | None = None) -> str:
    """A setting that may have several types has one error for each."""
    first = errors[0]
    if first["type"] in ("missing", "union_tag_not_found"):
        return "is missing; add it"
    if first["type"] in ("value_error", "assertion_error"):
        return str(first["ctx"]["error"])
    if first["type"] == "extra_forbidden":
        key = str(first["loc"][-1])
        close = difflib.get_close_matches(key, _all_keys(model) if model else [], n=1)
        if close == [key]:
            return "unknown key at this place; check its indentation, or remove it"
        return f"unknown key; did you mean `{close[0]}`?" if close else "unknown key; remove it"
    wanted = ", or ".join(dict.fromkeys(map(_wanted, errors)))
    if first["input"] in (None, ""):
        return f"is empty, but should be {wanted.partition(';')[0]}"
    return f"should be {wanted}"


def _wanted(error: ErrorDetails) -> str:
    for start, words in _WANTED.items():
        if error["type"].startswith(start):
            return words.format(**error.get("ctx", {})).replace("'", "`")
    return "another kind of value"


@functools.cache
def _all_keys(model: type[BaseModel]) -> list[str]:
    schema = model.model_json_schema()
    parts = [schema, *schema.get("$defs", {}).values()]
    return [key for part in parts for key in part.get("properties", ())]
