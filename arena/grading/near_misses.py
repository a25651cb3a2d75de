"""Values that differ from a right one as little as their kind allows."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import Any


def near_misses(schema: dict[str, Any], value: Any) -> Iterator[Any]:
    """Leaving the argument out is always one of them."""
    if value is not None:
        yield None
    if "enum" in schema:
        yield from (choice for choice in schema["enum"] if choice != value)
    elif schema["type"] == "boolean":
        yield not value
    elif value is None:
        yield {"string": "x", "array": [], "object": {}}.get(schema["type"], 1)
    elif isinstance(value, list):
        if value:
            yield from (value[1:], [*value, value[0]])
        for index, item in enumerate(value):
            for miss in near_misses(schema["items"], item):
                yield [*value[:index], miss, *value[index + 1 :]]
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from (value | {key: m} for m in near_misses(schema["properties"][key], item))
    elif isinstance(value, str):
        yield _changed_text(schema.get("kind"), value)
    else:
        yield round(value + (0.01 if schema["type"] == "number" else 1), 2)


def _changed_text(kind: str | None, value: str) -> str:
    if kind == "date":
        return (date.fromisoformat(value) + timedelta(1)).isoformat()
    if kind == "time":
        return f"{datetime.fromisoformat(f'2000-01-01T{value}') + timedelta(minutes=1):%H:%M}"
    if value[-1:].isdecimal():
        return f"{value[:-1]}{(int(value[-1]) + 1) % 10}"
    return f"{value}x"
