"""A `scenarios/*.yaml` file, and the variants that it unfolds into."""

import re
from collections.abc import Callable, Mapping
from datetime import date
from typing import Any, Literal, Self

import phonenumbers
from pydantic import Field, field_validator, model_validator

from arena.catalog.arguments import normalise_value
from arena.catalog.references import fill, references
from arena.catalog.tool_schema import ToolSchema
from arena.catalog.yaml_file import Place, YamlFile, suggestion
from arena.frozen import Frozen, Identifier, Text, content_hash
from arena.problems import InputError, Problem
from arena.values.kinds import Kind, Locale, normalise


class Fact(Frozen):
    label: Text
    kind: Kind = "text"
    value: Text


class Card(Frozen):
    """What the participant reads. No agent ever sees it."""

    situation: Text
    goal: Text
    facts: tuple[Fact, ...] = ()
    fallbacks: tuple[Text, ...] = ()


class AgentPart(Frozen):
    prompt: Text
    greeting: Text
    knowledge: tuple[Text, ...] = ()


class ExpectedAction(Frozen):
    tool: Text
    arguments: dict[str, Any] = Field(min_length=1)


class Expected(Frozen):
    actions: tuple[ExpectedAction, ...] = Field(min_length=1)


class Variant(Frozen):
    """The parts of a scenario that may refer to a variant's facts, with those filled in."""

    card: Card
    agent: AgentPart
    state: dict[str, tuple[dict[str, Any], ...]] = {}
    expected: Expected | None = None


class _Header(Frozen):
    version: Literal[1] = 1
    id: Identifier
    title: Text
    today: date
    region: str = "US"
    tags: tuple[Text, ...] = ()

    @field_validator("today", mode="before")
    @classmethod
    def _is_written_out(cls, value: Any) -> Any:
        if not re.fullmatch(r"(19|2\d)\d\d-\d\d-\d\d", str(value)):
            raise ValueError("write the date as YYYY-MM-DD")
        return value

    @field_validator("region")
    @classmethod
    def _is_known_region(cls, region: str) -> str:
        if region not in phonenumbers.SUPPORTED_REGIONS:
            raise ValueError("should be a two-letter country code, such as US or GB")
        return region

    @property
    def locale(self) -> Locale:
        return Locale(self.today, self.region)


class _ScenarioFile(_Header):
    tool_schema: Identifier | None = None
    card: Any
    agent: Any
    state: Any = None
    expected: Any = None
    variants: dict[Identifier, dict[str, Any]] = Field({"default": {}}, min_length=1)

    @model_validator(mode="after")
    def _tools_and_expectation_go_together(self) -> Self:
        if self.tool_schema and self.expected is None:
            raise ValueError("a scenario with a `tool_schema` needs `expected`")
        if not self.tool_schema and (self.expected or self.state):
            raise ValueError("`expected` and `state` need a `tool_schema`")
        return self


class Scenario(_Header):
    """Stands alone: its JSON is all that a call and its grading need."""

    tool_schema: ToolSchema | None
    variants: dict[str, Variant]

    @property
    def kind(self) -> Literal["agentic", "non_agentic"]:
        return "agentic" if self.tool_schema else "non_agentic"

    @property
    def first_variant(self) -> str:
        return next(iter(self.variants))

    @property
    def hash(self) -> str:
        # Without defaults, a key added by a later release leaves the hash as it was.
        return content_hash(self.model_dump(mode="json", exclude_defaults=True))


def parse_scenario(file: YamlFile, tool_schemas: Mapping[str, ToolSchema]) -> Scenario:
    source = file.validate(_ScenarioFile, file.data)
    if source.tool_schema and source.tool_schema not in tool_schemas:
        hint = suggestion(source.tool_schema, list(tool_schemas))
        message = f"no valid tool schema has the id `{source.tool_schema}`; {hint}"
        raise InputError(file.problem(["tool_schema"], message))
    schema = tool_schemas.get(source.tool_schema or "")
    template = source.model_dump(include=set(Variant.model_fields), exclude_none=True)
    variants: dict[str, Variant] = {}
    problems: list[Problem] = []
    for name, facts in source.variants.items():
        unfolding = _Unfolding(file, source.locale, name)
        try:
            variants[name] = unfolding.unfold(template, facts, schema)
        except InputError as error:
            problems += error.problems
    if problems:
        raise InputError(*dict.fromkeys(problems))
    header = source.model_dump(include=set(_Header.model_fields))
    return Scenario(**header, tool_schema=schema, variants=variants)


class _Unfolding:
    """Fills in one variant's facts, normalises its values, and collects what is wrong."""

    def __init__(self, file: YamlFile, locale: Locale, name: str) -> None:
        self._file, self._locale, self._name = file, locale, name
        self._problems: list[Problem] = []

    def unfold(
        self, template: dict[str, Any], facts: dict[str, Any], schema: ToolSchema | None
    ) -> Variant:
        for place, name in references(template):
            if name not in facts:
                self._fault(place, f"there is no fact `{name}`; {suggestion(name, list(facts))}")
        self._raise_problems()
        variant = self._file.validate(Variant, fill(template, facts))
        for index, fact in enumerate(variant.card.facts):
            self._of_kind(("card", "facts", index), fact.kind, fact.value)
        if schema and variant.expected:
            actions = [
                self._action(("expected", "actions", index), action, schema)
                for index, action in enumerate(variant.expected.actions)
            ]
            changes = {
                "state": self._state(variant, schema),
                "expected": Expected(actions=tuple(actions)),
            }
            variant = variant.model_copy(update=changes)
        self._raise_problems()
        return variant

    def _state(self, variant: Variant, schema: ToolSchema) -> dict[str, Any]:
        state = {}
        for name, rows in variant.state.items():
            if name not in schema.tables:
                hint = suggestion(name, list(schema.tables))
                self._fault(("state", name), f"the tool schema has no table `{name}`; {hint}")
                continue
            kinds = schema.tables[name].kinds
            state[name] = tuple(
                row
                | {
                    key: self._of_kind(("state", name, index, key), kind, row[key])
                    for key, kind in kinds.items()
                    if row.get(key) is not None
                }
                for index, row in enumerate(rows)
            )
        return state

    def _action(self, place: Place, action: ExpectedAction, schema: ToolSchema) -> ExpectedAction:
        tool = schema.tool(action.tool)
        if tool is None or not tool.writes:
            hint = suggestion(action.tool, [tool.name for tool in schema.tools if tool.writes])
            self._fault((*place, "tool"), f"`{action.tool}` is no tool that writes; {hint}")
            return action
        arguments = {}
        for key, value in action.arguments.items():
            here = (*place, "arguments", key)
            if key in tool.properties:
                rule = tool.properties[key]
                arguments[key] = self._attempt(here, normalise_value, key, rule, value)
            else:
                hint = suggestion(key, list(tool.properties))
                self._fault(here, f"`{tool.name}` has no argument `{key}`; {hint}")
        return action.model_copy(update={"arguments": arguments})

    def _of_kind(self, place: Place, kind: Kind, value: Any) -> Any:
        return self._attempt(place, normalise, kind, str(value), subject=f"`{value}` ")

    def _attempt(
        self, place: Place, work: Callable[..., Any], *args: Any, subject: str = ""
    ) -> Any:
        try:
            return work(*args, self._locale)
        except ValueError as error:
            self._fault(place, f"{subject}{error}")
            return None

    def _fault(self, place: Place, message: str) -> None:
        self._problems.append(self._file.problem(place, f"variant `{self._name}`: {message}"))

    def _raise_problems(self) -> None:
        if self._problems:
            raise InputError(*self._problems)
