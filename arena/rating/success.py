"""Task Success Rate, with intervals clustered by participant."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from arena.rating.clustering import QUANTILE, clustered_half_width
from arena.rating.votes import Floats, Indices, renumber, total

_Z = float(ndtri(QUANTILE))


@dataclass(frozen=True, slots=True)
class Task:
    """One call with a task to do. `success` is None if the call was left out."""

    agent: str
    participant: str | None
    scenario: str
    success: bool | None


@dataclass(frozen=True)
class SuccessRate:
    """Rates run from 0 to 1. The `if_all_` bounds count the calls that were left out."""

    successes: int
    eligible: int
    left_out: int
    rate: float | None
    low: float | None
    high: float | None
    if_all_failed: float
    if_all_passed: float
    standardised: float | None


def success_rates(tasks: Iterable[Task]) -> dict[str, SuccessRate]:
    calls: Counter[str] = Counter()
    graded: dict[str, list[Task]] = defaultdict(list)
    for task in tasks:
        calls[task.agent] += 1
        if task.success is not None:
            graded[task.agent].append(task)
    mix = _mix(list(graded.values()))
    return {agent: _rate(graded[agent], calls[agent], mix) for agent in sorted(calls)}


def _rate(graded: Sequence[Task], calls: int, mix: dict[str, int]) -> SuccessRate:
    successes, left_out = sum(bool(task.success) for task in graded), calls - len(graded)
    low, high = _interval(graded) if graded else (None, None)
    return SuccessRate(
        successes=successes,
        eligible=len(graded),
        left_out=left_out,
        rate=successes / len(graded) if graded else None,
        low=low,
        high=high,
        if_all_failed=successes / calls,
        if_all_passed=(successes + left_out) / calls,
        standardised=_standardised(graded, mix),
    )


def _interval(graded: Sequence[Task]) -> tuple[float, float]:
    seen: dict[str | int, int] = {}
    names = (i if task.participant is None else task.participant for i, task in enumerate(graded))
    person = np.array([seen.setdefault(name, len(seen)) for name in names], dtype=np.intp)
    return clustered_share(person, np.array([task.success for task in graded], dtype=np.float64))


def clustered_share(person: Indices, passed: Floats) -> tuple[float, float]:
    """Wilson's interval on the number of independent calls that these calls are worth."""
    person, calls, rate = renumber(person), len(passed), float(passed.mean())
    share = np.bincount(person) / calls
    # What the calls are worth if each person always gets the same result.
    people = float(1 / (share**2).sum())

    width = clustered_half_width(total(person, passed - rate) / calls, share)
    if width is None:
        worth = people
    elif width == 0:
        worth = calls
    else:
        worth = max(people, min(calls, rate * (1 - rate) * (_Z / width) ** 2))
    low, high = _wilson(rate, worth)
    # No number of calls by these people rules out others for whom the agent always fails, or works.
    return min(low, _wilson(1, people)[0]), max(high, _wilson(0, people)[1])


def _wilson(rate: float, count: float) -> tuple[float, float]:
    centre = (count * rate + _Z**2 / 2) / (count + _Z**2)
    width = _Z * math.sqrt(count * rate * (1 - rate) + _Z**2 / 4) / (count + _Z**2)
    return (centre - width if rate > 0 else 0.0), (centre + width if rate < 1 else 1.0)


def _mix(by_agent: Sequence[Sequence[Task]]) -> dict[str, int]:
    """Calls per scenario, for those that most agents tried, so a newcomer cannot empty the mix."""
    calls = Counter(task.scenario for graded in by_agent for task in graded)
    agents = Counter(name for graded in by_agent for name in {task.scenario for task in graded})
    return {name: count for name, count in calls.items() if 2 * agents[name] > len(by_agent)}


def _standardised(graded: Sequence[Task], mix: dict[str, int]) -> float | None:
    tried = Counter(task.scenario for task in graded)
    if not mix or not mix.keys() <= tried.keys():
        return None
    passed = Counter(task.scenario for task in graded if task.success)
    weighted = sum(count * passed[name] / tried[name] for name, count in mix.items())
    return weighted / sum(mix.values())
