"""Every figure of the report and the leaderboard."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import numpy as np

from arena import rating
from arena.call.endings import DROPPED_BY_AGENT
from arena.rating.votes import Votes
from arena.results.dataset import Dataset
from arena.results.report import headlines
from arena.results.report.agent_results import AgentResults
from arena.results.report.audio_figures import Heard, heard
from arena.results.report.checks import Checks, checks, votes_of
from arena.results.report.painter import Subject
from arena.results.report.voice_results import Breakdown, ClipBoard, breakdown, clip_board
from arena.results.rows import (
    SCORES,
    WITH_COUNTED_CALLS,
    BattleRow,
    CallResult,
    ChangeRow,
    SampleRow,
)

STATUSES = ("counted", "excluded", "voided", "abandoned")
# The table of differences grows with the square of the agents.
_MAX_AGENTS_FOR_ALL_PAIRS = 8
_SUCCESS = {"success": True, "failure": False}


@dataclass(frozen=True)
class Analysis:
    title: str
    standings: list[AgentResults]
    votes: int
    participants: int
    other_sources: list[str]
    groups: int
    warnings: tuple[str, ...]
    battles: Counter[str]
    differences: list[rating.Difference]
    checks: Checks
    heard: Heard
    by_level: Breakdown
    clips: ClipBoard | None
    public_scenarios: list[str]
    private_scenarios: list[str]
    period: tuple[float, float] | None
    sample: list[SampleRow]
    changes: list[ChangeRow]

    @property
    def best_liked(self) -> headlines.Contest:
        return headlines.best_liked(self.standings)

    @property
    def most_successful(self) -> headlines.Contest:
        return headlines.most_successful(self.standings)

    @property
    def leaderboard(self) -> list[dict[str, Any]]:
        return [standing.row() for standing in self.standings]


def analyse(
    data: Dataset, on_counted: Callable[[list[AgentResults], Subject], None] = lambda *_: None
) -> Analysis:
    """`on_counted` gets what some charts need as soon as it is known."""
    clips = clip_board(data)
    data = data.settled().of_kind(is_clip=False)
    standings = {agent.agent: AgentResults(agent) for agent in data.agents}
    counted = [battle for battle in data.battles if battle.status == "counted"]
    votes = votes_of(counted)
    ratings = rating.rate(votes)
    for rated in ratings.ratings:
        standings[rated.agent].rating = rated
    order = {rated.agent: place for place, rated in enumerate(ratings.ratings)}
    ranked = sorted(standings.values(), key=lambda s: (order.get(s.name, len(order)), s.name))
    _count_battles(data, standings)
    on_counted(ranked, "votes")
    _count_calls(data, standings)
    on_counted(ranked, "calls")
    _rate_by_kind(data, counted, votes, standings)

    measured = heard(data, counted, votes)
    used = {battle.scenario_hash for battle in data.battles}
    scenarios = [scenario for scenario in data.scenarios if scenario.scenario_hash in used]
    times = [battle.assigned_at for battle in data.battles]
    return Analysis(
        title=data.title,
        standings=ranked,
        votes=len(counted),
        participants=len({battle.participant for battle in counted}),
        other_sources=sorted({str(battle.source) for battle in counted} - {"participant"}),
        groups=len({rated.group for rated in ratings.ratings}),
        warnings=ratings.warnings,
        battles=Counter(battle.status for battle in data.battles),
        differences=_shown_differences(votes, order),
        checks=checks(
            data, counted, votes, {rated.agent: rated.elo for rated in ratings.ratings}, measured
        ),
        heard=measured,
        by_level=breakdown(data, counted),
        clips=clips,
        public_scenarios=sorted({s.scenario for s in scenarios if s.public}),
        private_scenarios=sorted({s.scenario for s in scenarios if not s.public}),
        period=(min(times), max(times)) if times else None,
        sample=data.sample,
        changes=data.changes,
    )


def _rate_by_kind(
    data: Dataset, counted: list[BattleRow], votes: Votes, standings: dict[str, AgentResults]
) -> None:
    def among(hashes: set[str]) -> Any:
        return np.array([battle.scenario_hash in hashes for battle in counted], bool)

    is_agentic = among({s.scenario_hash for s in data.scenarios if s.kind == "agentic"})
    kinds = {"agentic": is_agentic, "non_agentic": ~is_agentic}
    private = {s.scenario_hash for s in data.scenarios if not s.public}
    if 0 < len(private) < len(data.scenarios):
        kinds["private"] = among(private)
    for kind, chosen in kinds.items():
        for rated in rating.rate(votes.chosen(chosen)).ratings:
            standings[rated.agent].elo_by_kind[kind] = rated


def _shown_differences(votes: Votes, order: dict[str, int]) -> list[rating.Difference]:
    few = len(order) <= _MAX_AGENTS_FOR_ALL_PAIRS
    shown = (
        d for d in rating.differences(votes) if few or abs(order[d.agent_a] - order[d.agent_b]) == 1
    )
    return sorted(shown, key=lambda d: sorted((order[d.agent_a], order[d.agent_b])))


def _count_battles(data: Dataset, standings: dict[str, AgentResults]) -> None:
    for side in ("model_a", "model_b"):
        for (agent, status), count in _tally(data.battles, side, "status"):
            standings[agent].battles[status] += count
    counted = [battle for battle in data.battles if battle.status == "counted"]
    for side, other in (("model_a", "model_b"), ("model_b", "model_a")):
        for table, column in (("wins_against", other), ("wins_in", "scenario")):
            for (agent, name, choice), count in _tally(counted, side, column, "choice"):
                points = SCORES[choice] if side == "model_a" else 1 - SCORES[choice]
                getattr(standings[agent], table)[name].add(points * count, count)


def _tally(rows: Iterable[Any], *columns: str) -> Iterable[tuple[tuple[Any, ...], int]]:
    return Counter(map(attrgetter(*columns), rows)).items()


def _count_calls(data: Dataset, standings: dict[str, AgentResults]) -> None:
    battles, tasks = {battle.battle: battle for battle in data.battles}, []
    graded: dict[str, list[CallResult]] = defaultdict(list)
    costs: dict[str, list[float]] = defaultdict(list)
    for call in data.calls:
        battle = battles[call.battle]
        agent = battle.model_a if call.side == "a" else battle.model_b
        if call.cost is not None:
            costs[agent].append(call.cost)
        if battle.status not in WITH_COUNTED_CALLS:
            continue
        if call.ending:
            standings[agent].dropped.add(call.ending in DROPPED_BY_AGENT)
        if call.verdict:
            success = _SUCCESS.get(call.verdict)
            tasks.append(rating.Task(agent, battle.participant, battle.scenario, success))
            graded[agent].append(call)
    for agent, amounts in costs.items():
        standings[agent].cost.add(math.fsum(amounts), len(amounts))
    for (agent, scenario, success), count in _tally(tasks, "agent", "scenario", "success"):
        if success is not None:
            standings[agent].successes_in[scenario].add(success * count, count)
    for agent, success_rate in rating.success_rates(tasks).items():
        standings[agent].success = success_rate
        _count_verdicts(graded[agent], standings[agent])


def _count_verdicts(calls: list[CallResult], standing: AgentResults) -> None:
    columns = ("verdict", "pending", "decided_by", "believed_completed", "failure_kind")
    tally = standing.calls
    for (verdict, pending, decided_by, belief, failure_kind), count in _tally(calls, *columns):
        tally[verdict] += count
        tally["pending"] += count * pending
        tally["model_labelled"] += count * (decided_by == "model")
        if verdict in _SUCCESS and belief == "yes":
            tally["believed"] += count
            tally["false_completions"] += count * (verdict == "failure")
        if verdict == "failure" and failure_kind:
            standing.failure_kinds[failure_kind] += count
