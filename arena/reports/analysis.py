"""Every figure of the report and the leaderboard."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from arena import rating
from arena.rating import Rating, SuccessRate
from arena.reports.checks import Checks, checks, comparison
from arena.reports.dataset import Dataset
from arena.study.rows import AgentRow

STATUSES = ("counted", "excluded", "voided", "abandoned", "open")
# The table of differences grows with the square of the agents.
_MAX_AGENTS_FOR_ALL_PAIRS = 8


@dataclass
class Share:
    """Points out of so many votes or calls."""

    points: float = 0
    count: int = 0

    def add(self, points: float) -> None:
        self.points += points
        self.count += 1

    @property
    def rate(self) -> float:
        return self.points / self.count


@dataclass
class Standing:
    entry: AgentRow
    rating: Rating | None = None
    success: SuccessRate | None = None
    # Verdicts, and pending, false_completions, believed and model_labelled.
    calls: Counter[str] = field(default_factory=Counter)
    failure_kinds: Counter[str] = field(default_factory=Counter)
    battles: Counter[str] = field(default_factory=Counter)
    cost: Share = field(default_factory=Share)
    elo_by_kind: dict[str, Rating] = field(default_factory=dict)
    wins_against: dict[str, Share] = field(default_factory=lambda: defaultdict(Share))
    wins_in: dict[str, Share] = field(default_factory=lambda: defaultdict(Share))
    successes_in: dict[str, Share] = field(default_factory=lambda: defaultdict(Share))

    @property
    def name(self) -> str:
        return self.entry.agent

    @property
    def success_rate(self) -> float | None:
        return self.success.rate if self.success else None


@dataclass(frozen=True)
class Analysis:
    title: str
    standings: list[Standing]
    votes: int
    participants: int
    other_sources: list[str]
    groups: int
    warnings: tuple[str, ...]
    battles: Counter[str]
    differences: list[rating.Difference]
    checks: Checks
    public_scenarios: list[str]
    private_scenarios: list[str]
    period: tuple[float, float] | None

    @property
    def best_liked(self) -> Standing | None:
        """Nobody, if the agents fall into groups that cannot be compared."""
        return self.standings[0] if self.groups == 1 else None

    @property
    def most_successful(self) -> list[Standing]:
        rated = [s for s in self.standings if s.success_rate is not None]
        return sorted(rated, key=lambda standing: -(standing.success_rate or 0))


def analyse(data: Dataset) -> Analysis:
    standings = {agent.agent: Standing(agent) for agent in data.agents}
    counted = [battle for battle in data.battles if battle.status == "counted"]
    votes = {battle.battle: comparison(battle) for battle in counted}
    ratings = rating.rate(votes.values())
    for rated in ratings.ratings:
        standings[rated.agent].rating = rated
    _count_battles(data, votes, standings)
    _count_calls(data, standings)
    kinds = {scenario.scenario_hash: scenario.kind for scenario in data.scenarios}
    for kind in set(kinds.values()):
        for rated in rating.rate(
            votes[b.battle] for b in counted if kinds[b.scenario_hash] == kind
        ).ratings:
            standings[rated.agent].elo_by_kind[kind] = rated

    order = {rated.agent: place for place, rated in enumerate(ratings.ratings)}
    used = {battle.scenario_hash for battle in data.battles}
    scenarios = [scenario for scenario in data.scenarios if scenario.scenario_hash in used]
    times = [battle.assigned_at for battle in data.battles]
    return Analysis(
        title=data.title,
        standings=sorted(standings.values(), key=lambda s: (order.get(s.name, len(order)), s.name)),
        votes=len(votes),
        participants=len({battle.participant for battle in counted}),
        other_sources=sorted({str(battle.source) for battle in counted} - {"participant"}),
        groups=len({rated.group for rated in ratings.ratings}),
        warnings=ratings.warnings,
        battles=Counter(battle.status for battle in data.battles),
        differences=_shown_differences(list(votes.values()), order),
        checks=checks(data, votes, {rated.agent: rated.elo for rated in ratings.ratings}),
        public_scenarios=sorted({s.scenario for s in scenarios if s.public}),
        private_scenarios=sorted({s.scenario for s in scenarios if not s.public}),
        period=(min(times), max(times)) if times else None,
    )


def _shown_differences(
    votes: list[rating.Comparison], order: dict[str, int]
) -> list[rating.Difference]:
    few = len(order) <= _MAX_AGENTS_FOR_ALL_PAIRS
    shown = (
        d for d in rating.differences(votes) if few or abs(order[d.agent_a] - order[d.agent_b]) == 1
    )
    return sorted(shown, key=lambda d: sorted((order[d.agent_a], order[d.agent_b])))


def _count_battles(
    data: Dataset, votes: dict[str, rating.Comparison], standings: dict[str, Standing]
) -> None:
    for battle in data.battles:
        a, b = standings[battle.model_a], standings[battle.model_b]
        a.battles[battle.status] += 1
        b.battles[battle.status] += 1
        if vote := votes.get(battle.battle):
            for own, other, points in (
                (a, battle.model_b, vote.score_a),
                (b, battle.model_a, 1 - vote.score_a),
            ):
                own.wins_against[other].add(points)
                own.wins_in[battle.scenario].add(points)


def _count_calls(data: Dataset, standings: dict[str, Standing]) -> None:
    tasks = []
    for call in data.calls:
        standing = standings[call.agent]
        if call.cost is not None:
            standing.cost.add(call.cost)
        if not (call.counted and call.verdict):
            continue
        success = {"success": True, "failure": False}.get(call.verdict)
        tasks.append(rating.Task(call.agent, str(call.participant), call.scenario, success))
        tally = standing.calls
        tally[call.verdict] += 1
        tally["pending"] += call.pending
        tally["model_labelled"] += call.decided_by == "model"
        if success is not None:
            tally["believed"] += call.believed_completed == "yes"
            tally["false_completions"] += call.false_completion
            standing.successes_in[call.scenario].add(success)
        if success is False and call.failure_kinds:
            standing.failure_kinds[call.failure_kinds[0]] += 1
    for agent, success_rate in rating.success_rates(tasks).items():
        standings[agent].success = success_rate
