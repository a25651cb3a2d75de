"""What goes into a rating and what comes out."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Comparison:
    """One vote. `score_a` is 1 if `agent_a` won, 0 if it lost and 0.5 for a tie.

    `agent_a` went first. `much` says that the winner was much, not slightly, better.
    """

    agent_a: str
    agent_b: str
    score_a: float
    participant: str | None = None
    much: bool = False

    def __post_init__(self) -> None:
        if self.agent_a == self.agent_b:
            raise ValueError(f"{self.agent_a!r} is compared with itself")
        if self.score_a not in (0, 0.5, 1):
            raise ValueError(f"score_a must be 1, 0.5 or 0, not {self.score_a!r}")


@dataclass(frozen=True)
class Rating:
    """`low` and `high` bound a 95% interval. Ratings compare only within one `group`.

    The rank range and `better_than` hold for all the group's pairs at once, at 95%.
    """

    agent: str
    elo: float
    low: float | None
    high: float | None
    votes: int
    provisional: bool
    group: int
    best_rank: int | None = None
    worst_rank: int | None = None
    better_than: tuple[str, ...] = ()


@dataclass(frozen=True)
class Difference:
    """`agent_a` leads by `gap` points. `low` and `high` bound a 95% interval for this pair alone.

    `is_certain` is the stricter claim, which holds for all the group's pairs at once.
    """

    agent_a: str
    agent_b: str
    gap: float
    low: float | None
    high: float | None
    is_certain: bool


@dataclass(frozen=True)
class Ratings:
    """Ratings by group, best first within each, and what a reader should know about them."""

    ratings: tuple[Rating, ...]
    warnings: tuple[str, ...]
