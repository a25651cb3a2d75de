"""Chess-style Elo, which depends on the order of the votes."""

from collections.abc import Iterable

from arena.rating.model import Comparison
from arena.rating.scale import BASE_ELO
from arena.rating.votes import Votes


def sequential_elo(comparisons: Iterable[Comparison] | Votes, k: float = 32) -> dict[str, float]:
    """Everyone starts at 1000, and each vote in turn moves at most `k` points."""
    votes = Votes.of(comparisons)
    elo = [float(BASE_ELO)] * len(votes.agents)
    for a, b, score in zip(votes.a.tolist(), votes.b.tolist(), votes.score_a.tolist(), strict=True):
        moved = k * (score - 1 / (1 + 10 ** ((elo[b] - elo[a]) / 400)))
        elo[a] += moved
        elo[b] -= moved
    return dict(zip(votes.agents, elo, strict=True))
