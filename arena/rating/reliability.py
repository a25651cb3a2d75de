"""pass^k: the chance that k trials of a task all succeed (Yao et al., tau-bench, 2024)."""

import math
from collections.abc import Iterable, Sequence


def pass_hat_k(tasks: Iterable[Sequence[bool]]) -> list[float]:
    """pass^1, pass^2, ... up to the most trials that at least half of the tasks have.

    Each is the mean, over the tasks with k trials or more, of the share of their k-subsets in
    which all succeeded. That is unbiased, which a success rate to the power of k is not.
    """
    counts = [(sum(trials), len(trials)) for trials in tasks if trials]
    sizes = sorted(size for _, size in counts)
    found = []
    for k in range(1, sizes[len(sizes) // 2] + 1 if sizes else 0):
        shares = [math.comb(won, k) / math.comb(size, k) for won, size in counts if size >= k]
        found.append(sum(shares) / len(shares))
    return found
