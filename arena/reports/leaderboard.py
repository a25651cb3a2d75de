"""Preference Elo and Task Success Rate, side by side."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from sqlmodel import Session, select

from arena.grading.rulings import Agreement
from arena.rating import Comparison, rate
from arena.review.queue import sample_agreement
from arena.store.tables import Snapshot
from arena.study.results import CallRow, call_rows, counted_votes, labels


@dataclass(frozen=True)
class Row:
    agent: str
    description: str
    successes: int
    eligible: int
    deviations: int
    unverifiable: int
    false_completions: int
    pending: int
    decided_by_model: int
    elo: float | None = None
    low: float | None = None
    high: float | None = None
    votes: int = 0
    provisional: bool = True
    group: int | None = None

    @property
    def success_rate(self) -> float | None:
        return self.successes / self.eligible if self.eligible else None


@dataclass(frozen=True)
class Board:
    rows: list[Row]
    votes: int
    groups: int
    warnings: tuple[str, ...]
    public_scenarios: list[str]
    private_scenarios: list[str]
    agreement: Agreement


def leaderboard(db: Session) -> Board:
    votes = counted_votes(db)
    ratings = rate(Comparison(v.agent_a, v.agent_b, v.score_a, v.participant) for v in votes)
    calls = [call for call in call_rows(db) if call.counted]
    graded: dict[str, list[CallRow]] = defaultdict(list)
    for call in calls:
        if call.verdict:
            graded[call.agent].append(call)
    names = labels(db)
    agents = db.exec(select(Snapshot).where(Snapshot.kind == "agent"))
    descriptions = {names[agent.hash]: agent.content["description"] for agent in agents}
    rated = {rating.agent: vars(rating) for rating in ratings.ratings}
    unrated = {agent: {"agent": agent} for agent in sorted(graded) if agent not in rated}
    rows = [
        Row(**rating, description=descriptions[agent], **_task_counts(graded[agent]))
        for agent, rating in (rated | unrated).items()
    ]
    return Board(
        rows=rows,
        votes=len(votes),
        groups=len({rating.group for rating in ratings.ratings}),
        warnings=ratings.warnings,
        public_scenarios=sorted({c.scenario for c in calls if c.scenario_is_public}),
        private_scenarios=sorted({c.scenario for c in calls if not c.scenario_is_public}),
        agreement=sample_agreement(db),
    )


def _task_counts(calls: list[CallRow]) -> dict[str, Any]:
    verdicts = Counter(call.verdict for call in calls)
    return {
        "successes": verdicts["success"],
        "eligible": verdicts["success"] + verdicts["failure"],
        "deviations": verdicts["deviation"],
        "unverifiable": verdicts["unverifiable"],
        "false_completions": sum(call.false_completion for call in calls),
        "pending": sum(call.pending for call in calls),
        "decided_by_model": sum(call.decided_by == "model" for call in calls),
    }
