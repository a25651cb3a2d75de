"""Preference Elo and Task Success Rate, side by side."""

from collections import Counter
from dataclasses import dataclass

from sqlmodel import Session, select

from arena.rating import Comparison, rate
from arena.store.tables import Snapshot
from arena.study.results import call_rows, counted_votes, labels


@dataclass(frozen=True)
class Row:
    agent: str
    description: str
    successes: int
    eligible: int
    left_out: int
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


def leaderboard(db: Session) -> Board:
    votes = counted_votes(db)
    ratings = rate(Comparison(v.agent_a, v.agent_b, v.score_a, v.participant) for v in votes)
    verdicts = Counter((c.agent, c.verdict) for c in call_rows(db) if c.counted and c.verdict)
    names = labels(db)
    agents = db.exec(select(Snapshot).where(Snapshot.kind == "agent"))
    descriptions = {names[agent.hash]: agent.content["description"] for agent in agents}
    rated = {rating.agent: vars(rating) for rating in ratings.ratings}
    unrated = {agent: {"agent": agent} for agent, _ in sorted(verdicts) if agent not in rated}
    rows = [
        Row(
            **rating,
            description=descriptions[agent],
            successes=verdicts[agent, "success"],
            eligible=verdicts[agent, "success"] + verdicts[agent, "failure"],
            left_out=verdicts[agent, "deviation"] + verdicts[agent, "unverifiable"],
        )
        for agent, rating in (rated | unrated).items()
    ]
    return Board(rows, len(votes), len({r.group for r in ratings.ratings}), ratings.warnings)
