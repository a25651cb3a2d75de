"""Which agents may be named as the best. One lucky vote or call must not name a newcomer."""

from dataclasses import dataclass

from arena.results.report.agent_results import AgentResults, by_success

FEWEST = 5


@dataclass(frozen=True)
class Contest:
    """`ranked` has the best first, and is empty unless at least two agents can be compared."""

    ranked: list[AgentResults]
    too_few: list[str]


def best_liked(standings: list[AgentResults]) -> Contest:
    """`standings` are in the order of their ratings, which compare only within a group."""
    votes = {s.name: s.rating.votes for s in standings if s.rating}
    contest = _contest(standings, votes)
    groups = {s.rating.group for s in contest.ranked if s.rating}
    return contest if len(groups) == 1 else Contest([], contest.too_few)


def most_successful(standings: list[AgentResults]) -> Contest:
    graded = by_success(standings)
    return _contest(graded, {s.name: s.success.eligible for s in graded if s.success})


def _contest(standings: list[AgentResults], evidence: dict[str, int]) -> Contest:
    ranked = [s for s in standings if evidence.get(s.name, 0) >= FEWEST]
    too_few = [name for name, count in evidence.items() if count < FEWEST]
    return Contest(ranked if len(ranked) > 1 else [], too_few)
