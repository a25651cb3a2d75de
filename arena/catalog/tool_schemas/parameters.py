"""What is wrong with a tool's `parameters`, which are a small part of JSON Schema."""

from typing import Any

from jsonschema import Draft202012Validator

from arena.base.validation import Faults, Place
from arena.catalog.yaml_file import suggestion
from arena.values.kinds import KINDS, NUMERIC_KINDS

TYPES = ("string", "integer", "number", "boolean", "array", "object")
_PARAMETER = "a parameter, such as {type: string}"
# Each keyword that is allowed, and what its value should be.
KEYWORDS = {
    "type": f"one of {', '.join(TYPES)}",
    **dict.fromkeys(("description", "title", "kind"), "text"),
    "enum": "a list of choices, such as [small, large]",
    "default": "a value of the parameter's type",
    "properties": "lines such as `name: {type: string}`",
    "required": "a list beside `properties`, which names each required one once",
    "items": _PARAMETER,
    "ordered": "true or false",
    **dict.fromkeys(("minimum", "maximum"), "a number"),
    **dict.fromkeys(("minLength", "maxLength", "minItems", "maxItems"), "a whole number from 0"),
    "additionalProperties": "false",
}


def parameter_faults(parameters: dict[str, Any]) -> Faults:
    errors = list(Draft202012Validator(Draft202012Validator.META_SCHEMA).iter_errors(parameters))
    for place in dict.fromkeys(("parameters", *error.absolute_path) for error in errors):
        *_, parent, key = ["", *(step for step in place if isinstance(step, str))]
        wanted = _PARAMETER if parent == "properties" else KEYWORDS.get(key, "removed")
        yield place, f"should be {wanted}"
    if not errors:
        if parameters.get("type") != "object":
            yield ("parameters", "type"), "should be `object`"
        yield from _keyword_faults(parameters, ("parameters",))


def _keyword_faults(schema: Any, place: Place) -> Faults:
    """Finds what JSON Schema allows and the arena does not, such as `$ref` or a misspelt key."""
    if not isinstance(schema, dict) or not isinstance(schema.get("type"), str):
        yield (*place, "type"), f"should be {KEYWORDS['type']}"
        return
    for keyword in schema:
        if keyword not in KEYWORDS:
            yield (*place, keyword), f"unknown key; {suggestion(keyword, list(KEYWORDS))}"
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
