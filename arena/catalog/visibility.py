"""Tells the shipped scenarios, to which agents may have been tuned, from a study's own."""

import functools
import threading

from arena.catalog.scenario import Scenario
from arena.catalog.study import Reading, read_clips, read_scenarios
from arena.shipped import SHIPPED

_reading = threading.Lock()


def is_public(scenario: Scenario) -> bool:
    """An edited or renamed copy is still public: most of it is known."""
    return not _marks(scenario).isdisjoint(shipped_marks())


def shipped_marks() -> set[str]:
    """The first call takes seconds, so make it before a transaction that calls `is_public`."""
    with _reading:
        return _read_marks()


@functools.cache
def _read_marks() -> set[str]:
    marks = {mark for s in read_scenarios(SHIPPED).scenarios.values() for mark in _marks(s)}
    return marks | {item.text for item in read_clips(Reading(), SHIPPED).values() if item.text}


def _marks(scenario: Scenario) -> set[str]:
    if scenario.clip:
        return {scenario.clip.text or ""}
    return {scenario.id, *(variant.agent.prompt for variant in scenario.variants.values())}
