"""Which agents may be named as the best. One lucky vote or call must not name a newcomer."""

from dataclasses import dataclass

from arena.results.report.agent_results import AgentResults, by_success

FEWEST = 5


@dataclass(frozen=True)
class Ranking:
    """`ranked` has the best first, and is empty unless at least two agents can be compared."""

    ranked: list[AgentResults]
    too_few: list[str]


def best_liked(standings: list[AgentResults]) -> Ranking:
    """`standings` are in the order of their ratings, which compare only within a group."""
    votes = {s.name: s.rating.votes for s in standings if s.rating}
    ranking = _ranking(standings, votes)
    groups = {s.rating.group for s in ranking.ranked if s.rating}
    return ranking if len(groups) == 1 else Ranking([], ranking.too_few)


def most_successful(standings: list[AgentResults]) -> Ranking:
    graded = by_success(standings)
    return _ranking(graded, {s.name: s.success.eligible for s in graded if s.success})


def _ranking(standings: list[AgentResults], evidence: dict[str, int]) -> Ranking:
    ranked = [s for s in standings if evidence.get(s.name, 0) >= FEWEST]
    too_few = [name for name, count in evidence.items() if count < FEWEST]
    return Ranking(ranked if len(ranked) > 1 else [], too_few)
