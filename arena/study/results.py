"""Votes and calls as flat rows, and the one place that decides which of them count."""

import time
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlmodel import Session, col, select

from arena.store.annotations import standing
from arena.store.tables import Attempt, Battle, Call, Snapshot, Vote
from arena.study.reviews import Reviews

# A verdict that showed up while its battle is open would tell the participant whom they called.
_ABANDONED_AFTER_SECONDS = 3600


@dataclass(frozen=True)
class VoteRow:
    battle: str
    participant: str
    agent_a: str
    agent_b: str
    scenario: str
    scenario_is_public: bool
    variant: str
    choice: str
    comment: str
    source: str
    cast_at: float

    @property
    def score_a(self) -> float:
        return {"a": 1, "b": 0, "both": 0.5}[self.choice.partition("_")[0]]


@dataclass(frozen=True)
class CallRow:
    id: str
    purpose: str
    started_at: datetime
    agent: str
    agent_hash: str
    scenario: str
    scenario_hash: str
    scenario_is_public: bool
    variant: str
    battle: str | None
    side: str | None
    attempt: int | None
    participant: str | None
    ending: str | None
    seconds: float | None
    believed_completed: str | None
    learned_right: bool | None
    verdict: str | None
    automatic_verdict: str | None
    decided_by: str | None
    needs_reviewer: bool
    # Whether the verdict may still change, since the call has not been examined or reviewed.
    pending: bool
    flags: list[str]
    failure_kinds: list[str]
    failed_fields: list[str]
    false_completion: bool
    reasons: list[str]
    identity_leaks: list[str]
    usage: dict[str, float]
    cost: float | None
    counted: bool


def labels(db: Session) -> dict[str, str]:
    """Names by hash. Two versions of an agent are two agents, so they get different names."""
    rows = db.exec(select(Snapshot.hash, Snapshot.kind, Snapshot.name)).all()
    versions = Counter(name for _, kind, name in rows if kind == "agent")
    return {
        hash_: f"{name}@{hash_[:8]}" if kind == "agent" and versions[name] > 1 else name
        for hash_, kind, name in rows
    }


def counted_votes(db: Session) -> list[VoteRow]:
    names, public = labels(db), _public_scenarios(db)
    query = select(Vote, Battle).join(Battle).where(Vote.source == "participant")
    return [
        VoteRow(
            battle=battle.id,
            participant=battle.participant_id,
            agent_a=names[battle.agent_a],
            agent_b=names[battle.agent_b],
            scenario=names[battle.scenario],
            scenario_is_public=battle.scenario in public,
            variant=battle.variant,
            choice=vote.choice,
            comment=vote.comment,
            source=vote.source,
            cast_at=vote.created_at,
        )
        for vote, battle in db.exec(query.order_by(col(Vote.created_at)))
    ]


def call_rows(
    db: Session, *, call_id: str | None = None, offset: int = 0, limit: int | None = None
) -> list[CallRow]:
    """The latest call first."""
    query = select(Call, Attempt, Battle).select_from(Call).outerjoin(Attempt).outerjoin(Battle)
    if call_id:
        query = query.where(Call.id == call_id)
    found = db.exec(query.order_by(col(Call.started_at).desc()).offset(offset).limit(limit)).all()
    ids = [call.id for call, _, _ in found] if call_id or limit else None
    verdicts, leaks = standing(db, "verdict", ids), standing(db, "identity_leaks", ids)
    usages, names, public = standing(db, "usage", ids), labels(db), _public_scenarios(db)
    reviews = Reviews(db, ids)

    def row(call: Call, attempt: Attempt | None, battle: Battle | None) -> CallRow:
        automatic = verdicts.get(call.id, {})
        ruling = reviews.ruling(call.id, automatic.get("verdict"))
        failures = automatic.get("failures", [])
        believed = attempt.believed_completed if attempt else None
        unexamined = automatic.get("verdict") in ("success", "failure") and not call.examined
        return CallRow(
            id=call.id,
            purpose=call.purpose,
            started_at=datetime.fromtimestamp(call.started_at, UTC),
            agent=names[call.agent],
            agent_hash=call.agent,
            scenario=names[call.scenario],
            scenario_hash=call.scenario,
            scenario_is_public=call.scenario in public,
            variant=call.variant,
            battle=battle.id if battle else None,
            side=attempt.side if attempt else None,
            attempt=attempt.number if attempt else None,
            participant=battle.participant_id if battle else None,
            ending=call.ending,
            seconds=call.seconds,
            believed_completed=believed,
            learned_right=attempt.learned_right if attempt else None,
            verdict=ruling.verdict,
            automatic_verdict=automatic.get("verdict"),
            decided_by=ruling.decided_by,
            needs_reviewer=ruling.needs_reviewer,
            pending=ruling.needs_reviewer or unexamined,
            flags=reviews.flags.get(call.id, []),
            failure_kinds=[failure["kind"] for failure in failures],
            failed_fields=[d["field"] for failure in failures for d in failure["differences"]],
            false_completion=believed == "yes" and ruling.verdict == "failure",
            reasons=automatic.get("reasons", []),
            identity_leaks=leaks.get(call.id, {}).get("names", []),
            usage=usages.get(call.id, {}).get("amounts", {}),
            cost=call.cost,
            counted=_counts(call, battle),
        )

    return [row(*parts) for parts in found]


def _public_scenarios(db: Session) -> set[str]:
    return set(db.exec(select(Snapshot.hash).where(col(Snapshot.public))))


def _counts(call: Call, battle: Battle | None) -> bool:
    if call.purpose != "live" or battle is None or call.ended_at is None:
        return False
    return bool(battle.closed_at) or call.ended_at < time.time() - _ABANDONED_AFTER_SECONDS
