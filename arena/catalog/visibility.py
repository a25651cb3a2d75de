"""Tells the shipped scenarios, to which agents may have been tuned, from a study's own."""

import functools

from arena.catalog.scenario import Scenario
from arena.catalog.study import Reading, read_clips, read_scenarios
from arena.shipped import SHIPPED


def is_public(scenario: Scenario) -> bool:
    """An edited or renamed copy is still public: most of it is known."""
    if scenario.clip:
        return scenario.clip.text in _shipped_texts()
    return not _marks(scenario).isdisjoint(_shipped_marks())


@functools.cache
def _shipped_marks() -> set[str]:
    return {mark for s in read_scenarios(SHIPPED).scenarios.values() for mark in _marks(s)}


@functools.cache
def _shipped_texts() -> set[str]:
    return {item.text for item in read_clips(Reading(), SHIPPED).values() if item.text}


def _marks(scenario: Scenario) -> set[str]:
    return {scenario.id, *(variant.agent.prompt for variant in scenario.variants.values())}
