import pytest

from arena.base.problems import InputError
from arena.catalog.scenarios.scenario import Scenario
from arena.catalog.settings.agent_entry import parse_agents
from arena.catalog.study import StudySettings
from arena.catalog.tool_schemas.tool_schema import ToolSchema, parse_tool_schema
from arena.catalog.yaml_file import read_yaml

CAUSE = "should be a number, not true or false; write one, or remove the setting"
TOOL = "id: t\ntools:\n- {name: a, description: b, returns: {done: true}, delay_seconds: true}"
AGENT = "agents:\n- {name: a, provider: gemini, %s}"


def parse_settings(file):
    return file.validate(StudySettings, file.data)


def written(tmp_path, text):
    (tmp_path / "file.yaml").write_text(text)
    return read_yaml(tmp_path / "file.yaml")


@pytest.mark.parametrize(
    ("parse", "text", "line", "name"),
    [
        (parse_settings, "title: T\nspending_cap: false", 2, "spending_cap"),
        (parse_settings, "title: T\ncapacity: true", 2, "capacity"),
        (parse_settings, "title: T\nreview:\n  sample: True", 3, "review.sample"),
        (parse_tool_schema, TOOL, 3, "tools.delay_seconds"),
        (parse_agents, AGENT % "prices: {minutes: false}", 2, "agents.prices.minutes"),
        (
            parse_agents,
            AGENT % "settings: {model: m, thinking_budget: false}",
            2,
            "agents.settings.thinking_budget",
        ),
    ],
)
def test_true_and_false_are_no_numbers(tmp_path, parse, text, line, name):
    with pytest.raises(InputError) as refused:
        parse(written(tmp_path, text))
    assert [(p.line, p.message) for p in refused.value.problems] == [(line, f"`{name}`: {CAUSE}")]


def test_switches_and_numbers_are_still_read(tmp_path):
    settings = parse_settings(written(tmp_path, "title: T\npilot: false\nspending_cap: 0"))
    assert (settings.pilot, settings.spending_cap) == (False, 0)


def test_a_stored_snapshot_is_not_held_to_it(tmp_path):
    schema = written(tmp_path, TOOL).data
    stored = {"id": "s", "title": "T", "today": "2027-03-08", "tool_schema": schema, "variants": {}}
    opened = Scenario.model_validate(stored).tool_schema
    assert isinstance(opened, ToolSchema)
    assert opened.tools[0].delay_seconds == 1
