"""Tells the shipped scenarios, to which agents may have been tuned, from a study's own."""

import functools
import threading
from pathlib import Path

from arena.base.shipped import SHIPPED
from arena.catalog.scenarios.scenario import Scenario
from arena.catalog.study import Reading, StudyConfig, read_clips, read_scenarios
from arena.catalog.yaml_file import read_yaml

_reading = threading.Lock()


def is_public(scenario: Scenario) -> bool:
    """An edited or renamed copy is still public: most of it is known."""
    if _is_shipped_id(scenario.id):
        return True
    with _reading:
        return not _marks(scenario).isdisjoint(_shipped_marks())


def read_library_if_needed(study: StudyConfig) -> None:
    """That takes seconds, once. So call this before a transaction that calls `is_public`."""
    ids = [scenario.id for scenario in study.scenarios] + [item.id for item in study.clips]
    if not all(map(_is_shipped_id, ids)):
        with _reading:
            _shipped_marks()


@functools.cache
def shipped_labels(name: str) -> frozenset[str] | None:
    """The tags, task and variants of the shipped scenario or clip with this id, if any has it."""
    if (path := _shipped_files().get(name)) is None:
        return None
    written = read_yaml(path).data
    variants = written.get("variants") or ["default"]
    return frozenset(filter(None, (*written.get("tags", ()), written.get("task"), *variants)))


def _is_shipped_id(name: str) -> bool:
    return name in _shipped_files()


@functools.cache
def _shipped_files() -> dict[str, Path]:
    folders = (SHIPPED / "scenarios", SHIPPED / "clips")
    return {path.stem: path for folder in folders for path in folder.glob("*.yaml")}


@functools.cache
def _shipped_marks() -> set[str]:
    marks = {mark for s in read_scenarios(SHIPPED).scenarios.values() for mark in _marks(s)}
    return marks | {item.text for item in read_clips(Reading(), SHIPPED).values() if item.text}


def _marks(scenario: Scenario) -> set[str]:
    if scenario.clip:
        return {scenario.clip.text or ""}
    return {variant.agent.prompt for variant in scenario.variants.values()}
