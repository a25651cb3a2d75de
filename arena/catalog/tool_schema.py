"""A `tool_schemas/*.yaml` file: tools, and what each does to a call's tables."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from jsonschema import Draft202012Validator
from pydantic import Field, StringConstraints, model_validator

from arena.catalog.references import references
from arena.catalog.yaml_file import Place, YamlFile, suggestion
from arena.frozen import Frozen, Identifier, Text
from arena.problems import InputError
from arena.values.kinds import KINDS, Kind

Action = Literal["find", "insert", "update", "delete"]
_ACTIONS: tuple[Action, ...] = ("find", "insert", "update", "delete")
_KEYS_OF = {
    "find": {"where", "or_refuse"},
    "insert": {"values"},
    "update": {"where", "values", "or_refuse"},
    "delete": {"where", "or_refuse"},
}


class Table(Frozen):
    id_prefix: Text | None = None
    kinds: dict[str, Kind] = {}


class Step(Frozen):
    """One action, whose value names the table."""

    find: Identifier | None = None
    insert: Identifier | None = None
    update: Identifier | None = None
    delete: Identifier | None = None
    where: dict[str, Any] = {}
    values: dict[str, Any] = {}
    or_refuse: Text | None = None
    first_as: Identifier | None = None
    all_as: Identifier | None = None

    @model_validator(mode="after")
    def _has_one_action(self) -> Self:
        if sum(getattr(self, action) is not None for action in _ACTIONS) != 1:
            raise ValueError(f"a step needs exactly one of {', '.join(_ACTIONS)}")
        for key in ("where", "values", "or_refuse"):
            if getattr(self, key) and key not in _KEYS_OF[self.action]:
                raise ValueError(f"`{self.action}` takes no `{key}`")
        return self

    @property
    def action(self) -> Action:
        return next(action for action in _ACTIONS if getattr(self, action))

    @property
    def table(self) -> str:
        return str(getattr(self, self.action))


class Tool(Frozen):
    name: Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_]{0,63}$")]
    description: Text
    parameters: dict[str, Any] = {"type": "object", "properties": {}}
    steps: tuple[Step, ...] = ()
    returns: dict[str, Any]

    @property
    def properties(self) -> dict[str, Any]:
        return dict(self.parameters.get("properties", {}))

    @property
    def writes(self) -> bool:
        return any(step.action != "find" for step in self.steps)


class ToolSchema(Frozen):
    version: Literal[1] = 1
    id: Identifier
    tables: dict[Identifier, Table] = {}
    tools: tuple[Tool, ...] = Field(min_length=1)

    def tool(self, name: str) -> Tool | None:
        return next((tool for tool in self.tools if tool.name == name), None)


def parse_tool_schema(file: YamlFile) -> ToolSchema:
    schema = file.validate(ToolSchema, file.data)
    problems = [
        file.problem(("tools", index, *place), message)
        for index, tool in enumerate(schema.tools)
        for place, message in (list(_parameter_faults(tool)) or _step_faults(tool, schema))
    ]
    if problems:
        raise InputError(*problems)
    return schema


def _parameter_faults(tool: Tool) -> Iterator[tuple[Place, str]]:
    errors = list(
        Draft202012Validator(Draft202012Validator.META_SCHEMA).iter_errors(tool.parameters)
    )
    for place, message in dict.fromkeys((tuple(e.absolute_path), e.message) for e in errors):
        yield ("parameters", *place), f"not valid JSON Schema: {message}"
    if errors:
        return
    if tool.parameters.get("type") != "object":
        yield ("parameters",), "parameters need `type: object`"
    for name in tool.parameters.get("required", ()):
        if name not in tool.properties:
            hint = suggestion(name, list(tool.properties))
            yield ("parameters", "required"), f"`{name}` is required but not a property; {hint}"
    yield from _keyword_faults(tool.parameters, ("parameters",))


_KEYWORDS = (
    *("type", "description", "title", "kind", "enum", "properties", "required", "items"),
    *("minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"),
    "additionalProperties",
)


def _keyword_faults(schema: Any, place: Place) -> Iterator[tuple[Place, str]]:
    """JSON Schema ignores a misspelt keyword and follows `$ref` anywhere; neither is wanted."""
    if not isinstance(schema, dict) or not isinstance(schema.get("type"), str):
        yield place, "each parameter needs one `type`"
        return
    for keyword in schema:
        if keyword not in _KEYWORDS:
            yield (*place, keyword), f"unknown key `{keyword}`; {suggestion(keyword, _KEYWORDS)}"
    if schema.get("additionalProperties"):
        yield (*place, "additionalProperties"), "undeclared arguments are always refused"
    if "kind" in schema and schema["kind"] not in KINDS:
        hint = suggestion(str(schema["kind"]), KINDS)
        yield (*place, "kind"), f"unknown kind `{schema['kind']}`; {hint}"
    if "kind" in schema and schema["type"] != "string":
        yield (*place, "kind"), "a parameter with a `kind` needs `type: string`"
    if schema["type"] == "string" and not all(isinstance(v, str) for v in schema.get("enum", ())):
        yield (*place, "enum"), "the choices of a string must be text; put them in quotes"
    for name, child in schema.get("properties", {}).items():
        yield from _keyword_faults(child, (*place, "properties", name))
    if "items" in schema:
        yield from _keyword_faults(schema["items"], (*place, "items"))


def _step_faults(tool: Tool, schema: ToolSchema) -> Iterator[tuple[Place, str]]:
    if schema.tool(tool.name) is not tool:
        yield ("name",), f"there is already a tool `{tool.name}`"
    known = list(tool.properties)

    def unknown_names(template: Any, start: Place) -> Iterator[tuple[Place, str]]:
        for place, name in references(template, start):
            if name not in known:
                yield (
                    place,
                    f"`${name}` is no argument or earlier result; {suggestion(name, known)}",
                )

    for index, step in enumerate(tool.steps):
        if step.table not in schema.tables:
            hint = suggestion(step.table, list(schema.tables))
            yield ("steps", index), f"`{step.table}` is not under `tables`; {hint}"
        yield from unknown_names(step.model_dump(), ("steps", index))
        known += filter(None, (step.first_as, step.all_as))
    yield from unknown_names(tool.returns, ("returns",))
