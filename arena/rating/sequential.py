"""Chess-style Elo, which depends on the order of the votes."""

from collections.abc import Iterable

from arena.rating.model import Comparison
from arena.rating.scale import BASE_ELO


def sequential_elo(comparisons: Iterable[Comparison], k: float = 32) -> dict[str, float]:
    """Everyone starts at 1000, and each vote in turn moves at most `k` points."""
    elo: dict[str, float] = {}
    for vote in comparisons:
        a, b = elo.get(vote.agent_a, BASE_ELO), elo.get(vote.agent_b, BASE_ELO)
        moved = k * (vote.score_a - 1 / (1 + 10 ** ((b - a) / 400)))
        elo[vote.agent_a], elo[vote.agent_b] = a + moved, b - moved
    return dict(sorted(elo.items()))
