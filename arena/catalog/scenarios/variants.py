"""Turns a scenario file's template and one set of facts into a variant."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from arena.base.problems import InputError, Problem
from arena.base.validation import Place
from arena.catalog.references import fill, references
from arena.catalog.scenarios.expectation import (
    Expected,
    ExpectedAction,
    Outcome,
    ToolUse,
    choices,
    has_choices,
)
from arena.catalog.scenarios.scenario import Scenario, ScenarioFile, ScenarioHeader, Variant
from arena.catalog.tool_schemas.arguments import normalise_value
from arena.catalog.tool_schemas.tool_schema import Tool, ToolSchema
from arena.catalog.yaml_file import YamlFile, suggestion
from arena.values.kinds import Kind, Locale, stored

Use = TypeVar("Use", ToolUse, ExpectedAction)
AnyOutcome = TypeVar("AnyOutcome", bound=Outcome)

MAX_ROWS = 1_000


def parse_scenario(file: YamlFile, tool_schemas: dict[str, ToolSchema]) -> Scenario:
    source = file.validate(ScenarioFile, file.data)
    if source.tool_schema and source.tool_schema not in tool_schemas:
        hint = suggestion(source.tool_schema, list(tool_schemas))
        message = f"no valid tool schema has the id `{source.tool_schema}`; {hint}"
        raise InputError(file.problem(["tool_schema"], message))
    schema = tool_schemas.get(source.tool_schema or "")
    template = {
        key: file.data[key] for key in Variant.model_fields if file.data.get(key) is not None
    }
    variants: dict[str, Variant] = {}
    problems: dict[Problem, list[str]] = {}
    for name, facts in source.variants.items():
        try:
            variants[name] = _Unfolding(file, source.locale, schema).unfold(template, facts)
        except InputError as error:
            for problem in error.problems:
                problems.setdefault(problem, []).append(name)
    if problems:
        raise InputError(*by_variant(problems, len(source.variants)))
    header = source.model_dump(include=set(ScenarioHeader.model_fields))
    return Scenario(**header, tool_schema=schema, variants=variants)


def by_variant(problems: dict[Problem, list[str]], variants: int) -> Iterable[Problem]:
    """Says each problem once, and names its variants unless it is in all."""
    for problem, names in problems.items():
        where = (
            ""
            if len(set(names)) == variants
            else f"variant `{'`, `'.join(dict.fromkeys(names))}`: "
        )
        yield Problem(problem.file, problem.line, where + problem.message)


class _Unfolding:
    """Fills in the facts, gives values their one spelling, and collects what is wrong."""

    def __init__(self, file: YamlFile, locale: Locale, schema: ToolSchema | None) -> None:
        self._file, self._locale, self._schema = file, locale, schema
        self._problems: list[Problem] = []

    def unfold(self, template: dict[str, Any], facts: dict[str, Any]) -> Variant:
        for place, name in references(template):
            if name not in facts:
                self._fault(place, f"there is no fact `{name}`; {suggestion(name, list(facts))}")
        self._raise_problems()
        variant = self._file.validate(Variant, fill(template, facts))
        for index, fact in enumerate(variant.card.facts):
            self._of_kind(("card", "facts", index), fact.kind, fact.value)
        if variant.expected:
            changes = {"state": self._state(variant), "expected": self._expected(variant.expected)}
            variant = variant.model_copy(update=changes)
        self._raise_problems()
        return variant

    def _state(self, variant: Variant) -> dict[str, Any]:
        assert self._schema
        state = {}
        for name, rows in variant.state.items():
            if name not in self._schema.tables:
                hint = suggestion(name, list(self._schema.tables))
                self._fault(("state", name), f"the tool schema has no table `{name}`; {hint}")
            elif len(rows) > MAX_ROWS:
                self._fault(("state", name), f"a table may start with {MAX_ROWS:,} rows at most")
            else:
                kinds = self._schema.tables[name].kinds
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

    def _expected(self, expected: Expected) -> Expected:
        alternatives = tuple(
            self._outcome(("expected", "alternatives", index), outcome)
            for index, outcome in enumerate(expected.alternatives)
        )
        forbidden = self._uses(("expected", "forbidden"), expected.forbidden)
        changes = {"alternatives": alternatives, "forbidden": forbidden}
        return self._outcome(("expected",), expected).model_copy(update=changes)

    def _outcome(self, place: Place, outcome: AnyOutcome) -> AnyOutcome:
        actions = self._uses((*place, "actions"), outcome.actions)
        lookups = self._uses((*place, "lookups"), outcome.lookups)
        return outcome.model_copy(update={"actions": actions, "lookups": lookups})

    def _uses(self, place: Place, uses: tuple[Use, ...]) -> tuple[Use, ...]:
        return tuple(self._use((*place, index), use) for index, use in enumerate(uses))

    def _use(self, place: Place, use: Use) -> Use:
        assert self._schema
        tools = {tool.name: tool for tool in self._schema.tools}
        if place[-2] != "forbidden":
            writes = place[-2] == "actions"
            if use.tool in tools and self._schema.writes(tools[use.tool]) != writes:
                cause = (
                    "changes nothing; put it under `lookups`"
                    if writes
                    else "writes; put it under `actions`"
                )
                self._fault((*place, "tool"), f"`{use.tool}` {cause}")
                return use
        if use.tool not in tools:
            self._fault(
                (*place, "tool"),
                f"there is no tool `{use.tool}`; {suggestion(use.tool, list(tools))}",
            )
            return use
        tool, arguments = tools[use.tool], dict(use.arguments)
        changes = {}
        if isinstance(use, ExpectedAction):
            changes["unchecked"] = self._values((*place, "unchecked"), tool, use.unchecked)
            arguments = self._completed(place, tool, use)
        changes["arguments"] = self._values((*place, "arguments"), tool, arguments)
        return use.model_copy(update=changes)

    def _completed(self, place: Place, tool: Tool, action: ExpectedAction) -> dict[str, Any]:
        """No argument may go unmentioned, or any value for it would pass unnoticed."""
        arguments = dict(action.arguments)
        for name, rule in tool.properties.items():
            if name in arguments and name in action.unchecked:
                self._fault(place, f"`{name}` is under both `arguments` and `unchecked`; keep one")
            elif arguments.get(name) is None and name not in action.unchecked and "default" in rule:
                arguments[name] = rule["default"]
            elif name not in arguments and name not in action.unchecked:
                advice = "give its value (null if it must be left out), or put it under `unchecked`"
                self._fault(place, f"`{tool.name}` also takes `{name}`; {advice}")
        return arguments

    def _values(self, place: Place, tool: Tool, given: dict[str, Any]) -> dict[str, Any]:
        values = {}
        for name, value in given.items():
            here = (*place, name)
            if name not in tool.properties:
                hint = suggestion(name, list(tool.properties))
                self._fault(here, f"`{tool.name}` has no argument `{name}`; {hint}")
            elif not choices(value):
                self._fault(here, "`one_of` needs at least one value")
            else:
                rule = tool.properties[name]
                spelt = [
                    None
                    if choice is None
                    else self._attempt(here, normalise_value, name, rule, choice)
                    for choice in choices(value)
                ]
                values[name] = {"one_of": spelt} if has_choices(value) else spelt[0]
        return values

    def _of_kind(self, place: Place, kind: Kind, value: Any) -> Any:
        return self._attempt(place, stored, kind, str(value), subject=f"`{value}` ")

    def _attempt(
        self, place: Place, work: Callable[..., Any], *args: Any, subject: str = ""
    ) -> Any:
        try:
            return work(*args, self._locale)
        except ValueError as error:
            self._fault(place, f"{subject}{error}")
            return None

    def _fault(self, place: Place, message: str) -> None:
        self._problems.append(self._file.problem(place, message))

    def _raise_problems(self) -> None:
        if self._problems:
            raise InputError(*self._problems)
