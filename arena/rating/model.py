"""What goes into a rating and what comes out."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Comparison:
    """One vote. `score_a` is 1 if `agent_a` won, 0 if it lost and 0.5 for a tie."""

    agent_a: str
    agent_b: str
    score_a: float
    participant: str | None = None

    def __post_init__(self) -> None:
        if self.agent_a == self.agent_b:
            raise ValueError(f"{self.agent_a!r} is compared with itself")
        if self.score_a not in (0, 0.5, 1):
            raise ValueError(f"score_a must be 1, 0.5 or 0, not {self.score_a!r}")


@dataclass(frozen=True)
class Rating:
    """`low` and `high` bound a 95% interval. Ratings compare only within one `group`."""

    agent: str
    elo: float
    low: float | None
    high: float | None
    votes: int
    provisional: bool
    group: int


@dataclass(frozen=True)
class Ratings:
    """Ratings by group, best first within each, and what a reader should know about them."""

    ratings: tuple[Rating, ...]
    warnings: tuple[str, ...]
