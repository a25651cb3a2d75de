"""What callers heard of each agent, and which of it goes with being preferred."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import numpy as np

from arena.acoustics.packed import Floats, Summaries
from arena.acoustics.summary import FEWEST_EVENTS, Figure, pooled_figures
from arena.rating.success import clustered_share
from arena.rating.votes import Indices, Votes
from arena.results.dataset import Dataset
from arena.results.rows import WITH_COUNTED_CALLS, BattleRow, LeaningRow


@dataclass(frozen=True)
class Heard:
    by_agent: dict[str, dict[str, Figure]]
    leanings: list[LeaningRow]
    # For each vote, its first call's value minus its second's. NaN if either has none.
    latency_seconds: Floats
    talk_seconds: Floats


def heard(data: Dataset, counted: list[BattleRow], votes: Votes) -> Heard:
    """`votes` are those of the `counted` battles, in their order."""
    names = {agent.agent: number for number, agent in enumerate(data.agents)}
    others = [b for b in data.battles if b.status in WITH_COUNTED_CALLS and b.status != "counted"]
    battles = counted + others
    place = {battle.battle: number for number, battle in enumerate(battles)}
    calls = [call for call in data.calls if call.measured]

    def column(name: str) -> Iterator[Any]:
        return map(attrgetter(name), calls)

    summaries = Summaries.of(list(column("measured")))
    rows = np.fromiter(map(place.get, column("battle"), itertools.repeat(-1)), np.intp)
    sides = np.fromiter(map("b".__eq__, column("side")), np.intp)
    pairs = np.array(
        [[names[b.model_a] for b in battles] + [-1], [names[b.model_b] for b in battles] + [-1]]
    )
    # A stutter of the relay or the network is not the agent's.
    agents = np.where(np.fromiter(column("spoiled"), bool), -1, pairs[sides, rows])
    is_voted = np.fromiter(map(bool, column("believed_completed")), bool)
    is_voted &= (rows >= 0) & (rows < len(counted))

    def difference(values: Floats) -> Floats:
        both = np.full((2, len(counted)), np.nan)
        both[sides[is_voted], rows[is_voted]] = values[is_voted]
        return np.asarray(both[0] - both[1])

    differences = {name: difference(values) for name, values in _per_call(summaries).items()}
    return Heard(
        by_agent={
            name: pooled_figures(summaries.only(np.flatnonzero(agents == number)))
            for name, number in names.items()
            if number in agents
        },
        leanings=[leaning(name, values, votes) for name, values in differences.items()],
        latency_seconds=differences["Latency"] / 1000,
        talk_seconds=differences["Talk time"],
    )


def _per_call(calls: Summaries) -> dict[str, Floats]:
    def per(part: Floats, whole: str) -> Floats:
        return part / np.where(calls[whole] > 0, calls[whole], np.nan)

    return {
        "Latency": calls["median of latencies_ms"],
        "Latency on tool turns": calls["median of tool_latencies_ms"],
        "Unanswered turns": per(calls["unanswered_turns"], "caller_turns"),
        "Cutting in": per(calls["cut_in_turns"], "caller_turns"),
        "Time to yield": calls["median of yield_times_ms"],
        "Talk time": calls["talk_seconds"],
        "Speaking rate": per(calls["syllables"], "talk_seconds"),
        "Pitch range": calls["pitch_range_semitones"],
        "Loudness": calls["loudness_lufs"],
        **{
            name: per(calls[key], "talk_seconds")
            for name, key in (
                ("Clipping", "clippings"),
                ("Dropouts", "dropouts"),
                ("Clicks", "clicks"),
            )
        },
    }


def leaning(measure: str, first_minus_second: Floats, votes: Votes) -> LeaningRow:
    assert votes.a_went_first is not None
    differs = ~np.isnan(first_minus_second) & (first_minus_second != 0)
    used: Indices = np.flatnonzero(differs & (votes.score_a != 0.5))
    if len(used) < FEWEST_EVENTS:
        return LeaningRow(measure, len(used), None, None, None)
    first_won = (votes.score_a[used] == 1) == votes.a_went_first[used]
    more_won = (first_won == (first_minus_second[used] > 0)).astype(np.float64)
    low, high = clustered_share(votes.participant[used], more_won)
    return LeaningRow(measure, len(used), float(more_won.mean()), low, high)
