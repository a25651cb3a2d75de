"""Says in plain words what is wrong with a request's fields, and what to send instead."""

from collections.abc import Mapping, Sequence
from typing import Any

# By the start of the name that pydantic gives the fault. The first match is used.
_FIXES = {
    "missing": "is missing; add it",
    "extra_forbidden": "is not known; remove it",
    "string_too_long": "is too long; use at most {max_length} characters",
    "string_too_short": "is empty; fill it in",
    "string": "must be text",
    "too_long": "is too long; give at most {max_length} items",
    "greater_than_equal": "is too small; give {ge} or more",
    "less_than_equal": "is too large; give {le} or less",
    "literal": "must be {expected}",
    "enum": "must be {expected}",
    "int": "must be a whole number",
    "float": "must be a number",
    "bool": "must be true or false",
    "date": "must be a date, such as 2030-01-31",
    "list": "must be a list",
    "bytes": "must be the file itself, sent without the Content-Type of JSON",
    "model": "must be a JSON object, sent with `Content-Type: application/json`",
    "json": "is not valid JSON; check its quotes, commas and brackets",
    "value_error": "is refused: {error}",
}
_OTHER = "has a value that cannot be used; /api/openapi.json lists what it takes"


def explain(errors: Sequence[Mapping[str, Any]]) -> str:
    return " ".join(dict.fromkeys(map(_sentence, errors)))


def _sentence(error: Mapping[str, Any]) -> str:
    # The location starts with the part of the request, such as `body` or `query`.
    field = next((step for step in error["loc"][1:] if isinstance(step, str)), None)
    subject = f"`{field}`" if field else "The request's body"
    if field and isinstance(error["loc"][-1], int):
        subject = f"Item {error['loc'][-1] + 1} of {subject}"
    fix = next((fix for kind, fix in _FIXES.items() if error["type"].startswith(kind)), _OTHER)
    return f"{subject} {fix.format_map(error.get('ctx', {}))}."
