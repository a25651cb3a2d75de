"""Signs that someone is not really taking part. Whom they prefer is never one."""

from collections import Counter, defaultdict
from collections.abc import Collection

from sqlmodel import Session, col, select

from arena.battles.steps import NOT_TOLD
from arena.call.endings import Ending
from arena.catalog.settings.participation import WatchRules
from arena.people import participants
from arena.store.tables import Attempt, Battle, Call, Participant, Vote
from arena.study import audit

# A call that the agent or the network cut short says nothing about the participant.
_ENDED_BY_CALLER = (Ending.HUNG_UP, Ending.LEFT)


def signals(db: Session, rules: WatchRules, ids: Collection[str]) -> dict[str, list[str]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    theirs = col(Battle.participant_id).in_(ids)
    calls = (
        select(Battle.participant_id, Attempt, Call).select_from(Battle).join(Attempt).join(Call)
    )
    for who, attempt, call in db.exec(calls.where(theirs)):
        is_short = (call.seconds or 0) < rules.short_call_seconds
        counts[who]["short"] += call.ending == Ending.NOT_HEARD or (
            is_short and call.ending in _ENDED_BY_CALLER
        )
        counts[who]["wrong"] += attempt.learned_right is False and attempt.learned != NOT_TOLD
    for who, choice in db.exec(select(Battle.participant_id, Vote.choice).join(Vote).where(theirs)):
        counts[who][choice.partition("_")[0]] += 1
    return {who: _raised(counts[who], rules) for who in ids}


def watch(db: Session, rules: WatchRules, participant_id: str) -> None:
    """Suspends a participant who shows a signal, unless an operator has approved them."""
    if rules.then == "suspend" and db.get_one(Participant, participant_id).standing == "active":
        raised = signals(db, rules, [participant_id])[participant_id]
        if raised:
            participants.decide(db, audit.ARENA, participant_id, "suspend", "; ".join(raised))


def _raised(count: Counter[str], rules: WatchRules) -> list[str]:
    raised = []
    if count["short"] >= rules.short_calls:
        raised.append(f"{count['short']} silent or very short calls")
    for side, other in ("ab", "ba"):
        if count[side] >= rules.same_side_votes and not count[other]:
            raised.append(f"chose call {side.upper()} all {count[side]} times")
    if count["wrong"] >= rules.wrong_answers:
        raised.append(f"{count['wrong']} wrong answers to questions of fact")
    return raised
