"""Reads what has been flagged, proposed and decided about calls."""

from collections.abc import Collection

from sqlmodel import Session

from arena.catalog.settings.review_policy import ReviewPolicy
from arena.grading.rulings import Ruling, in_sample, rule
from arena.store.annotations import history, latest
from arena.store.settings import setting
from arena.values.spelling import fold


def reviewer_key(name: str) -> str:
    return " ".join(fold(name).split())


class Reviews:
    def __init__(self, db: Session, call_ids: Collection[str] | None = None) -> None:
        self._policy = ReviewPolicy.model_validate(setting(db, "review"))
        self._proposals = latest(db, "proposal", call_ids)
        self.flags = {
            call: [flag["kind"] for flag in content["flags"]]
            for call, content in latest(db, "flags", call_ids).items()
        }
        self.decisions: dict[str, dict[str, str]] = {}
        for review in history(db, ["review"], call_ids):
            by_reviewer = self.decisions.setdefault(review.call_id, {})
            by_reviewer[reviewer_key(review.author)] = review.content["decision"]

    def is_sampled(self, call_id: str) -> bool:
        return in_sample(call_id, self._policy)

    def ruling(self, call_id: str, automatic: str | None) -> Ruling:
        return rule(
            automatic,
            self.decisions.get(call_id, {}),
            flagged=bool(self.flags.get(call_id)),
            sampled=automatic is not None and self.is_sampled(call_id),
            proposal=self._proposals.get(call_id, {}).get("deviation"),
            policy=self._policy,
        )
