"""What is wrong with a tool's `parameters`, which are a small part of JSON Schema."""

from collections.abc import Iterator
from typing import Any

from jsonschema import Draft202012Validator

from arena.catalog.yaml_file import Place, suggestion
from arena.values.kinds import KINDS, NUMERIC_KINDS

KEYWORDS = (
    *("type", "description", "title", "kind", "enum", "default", "properties", "required"),
    *("items", "ordered", "minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"),
    "additionalProperties",
)


def parameter_faults(parameters: dict[str, Any]) -> Iterator[tuple[Place, str]]:
    errors = list(Draft202012Validator(Draft202012Validator.META_SCHEMA).iter_errors(parameters))
    for place, message in dict.fromkeys((tuple(e.absolute_path), e.message) for e in errors):
        yield ("parameters", *place), f"not valid JSON Schema: {message}"
    if not errors:
        if parameters.get("type") != "object":
            yield ("parameters",), "parameters need `type: object`"
        yield from _keyword_faults(parameters, ("parameters",))


def _keyword_faults(schema: Any, place: Place) -> Iterator[tuple[Place, str]]:
    """JSON Schema ignores a misspelt keyword and follows `$ref` anywhere; neither is wanted."""
    if not isinstance(schema, dict) or not isinstance(schema.get("type"), str):
        yield place, "each parameter needs one `type`"
        return
    for keyword in schema:
        if keyword not in KEYWORDS:
            yield (*place, keyword), f"unknown key `{keyword}`; {suggestion(keyword, KEYWORDS)}"
    if schema.get("additionalProperties"):
        yield (*place, "additionalProperties"), "undeclared arguments are always refused; remove it"
    if (kind := schema.get("kind")) is not None:
        types = ("number", "integer") if kind in NUMERIC_KINDS else ("string",)
        if kind not in KINDS:
            yield (*place, "kind"), f"unknown kind `{kind}`; {suggestion(str(kind), KINDS)}"
        elif schema["type"] not in types:
            yield (*place, "kind"), f"the kind `{kind}` needs `type: {types[0]}`"
    if schema["type"] == "string" and not all(isinstance(v, str) for v in schema.get("enum", ())):
        yield (*place, "enum"), "the choices of a string must be text; put them in quotes"
    if schema["type"] == "array" and "items" not in schema:
        yield place, "a list needs `items`, such as `items: {type: string}`"
    properties = schema.get("properties", {})
    for name in schema.get("required", ()):
        if name not in properties:
            hint = suggestion(name, list(properties))
            yield (*place, "required"), f"`{name}` is required but not a property; {hint}"
    for name, child in properties.items():
        yield from _keyword_faults(child, (*place, "properties", name))
    if "items" in schema:
        yield from _keyword_faults(schema["items"], (*place, "items"))
