"""From the automatic verdict and the reviews of a call to the verdict that counts."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from arena.catalog.settings.review_policy import ReviewPolicy

Decision = Literal["no_deviation", "deviation", "unverifiable"]


class Ruling(NamedTuple):
    verdict: str | None
    decided_by: Literal["code", "model", "people"] | None
    needs_reviewer: bool = False


@dataclass(frozen=True)
class Agreement:
    calls: int
    agreed: int
    # None where every decision was the same, so that chance alone explains them.
    kappa: float | None


def in_sample(call_id: str, policy: ReviewPolicy) -> bool:
    digest = hashlib.sha256(f"{policy.seed} {call_id}".encode()).digest()
    return int.from_bytes(digest[:6]) / 2**48 < policy.sample


def rule(
    automatic: str | None,
    decisions: Mapping[str, str],
    *,
    flagged: bool,
    sampled: bool,
    proposal: bool | None,
    policy: ReviewPolicy,
) -> Ruling:
    """`decisions` are by reviewer. `proposal` is whether a model saw a deviation."""
    if automatic not in ("success", "failure"):
        return Ruling(automatic, "code" if automatic else None)
    waiting = len(decisions) < (2 if sampled else int(flagged or bool(proposal)))
    ranked = Counter(decisions.values()).most_common(2) if decisions else []
    if len(ranked) == 2 and ranked[0][1] == ranked[1][1]:
        return Ruling(automatic, "code", needs_reviewer=True)
    if ranked:
        majority = ranked[0][0]
        return Ruling(automatic if majority == "no_deviation" else majority, "people", waiting)
    if proposal and policy.model_decisions_count:
        return Ruling("deviation", "model", waiting)
    return Ruling(automatic, "code", waiting)


def agreement(pairs: Sequence[tuple[str, str]]) -> Agreement:
    """Fleiss's kappa, since the two reviewers need not be the same for every call."""
    agreed = sum(first == second for first, second in pairs)
    counts = Counter(decision for pair in pairs for decision in pair)
    if len(counts) < 2:
        return Agreement(len(pairs), agreed, None)
    chance = sum((count / (2 * len(pairs))) ** 2 for count in counts.values())
    return Agreement(len(pairs), agreed, (agreed / len(pairs) - chance) / (1 - chance))
