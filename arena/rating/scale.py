"""The Elo scale."""

import math
from collections.abc import Iterable, Sequence

BASE_ELO = 1000.0
# 400 points are odds of 10 to 1.
ELO_PER_LOGIT = 400 / math.log(10)


def as_elo(agents: Sequence[str], strengths: Iterable[float]) -> dict[str, float]:
    return {
        agent: BASE_ELO + ELO_PER_LOGIT * float(strength)
        for agent, strength in zip(agents, strengths, strict=True)
    }
