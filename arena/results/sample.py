"""Who took part and what became of them, without anything that could name a person."""

from collections import Counter
from collections.abc import Collection

import sqlalchemy as sa
from sqlmodel import Session, col, func, select

from arena.results.rows import AnswerRow, ParticipantRow, SampleRow
from arena.store.database import plain_rows
from arena.store.tables import Consent, Participant, Recruit

FLOW = "Participants"
SMALLEST_GROUP = 5


def participant_rows(db: Session, voters: Collection[str]) -> list[ParticipantRow]:
    """`voters` are those with a vote that counts."""
    given = sa.select(*map(col, (Consent.participant_id, Consent.version, Consent.created_at)))
    given = given.add_columns(col(Consent.may_publish)).order_by(col(Consent.id))
    consents = {who: rest for who, *rest in plain_rows(db, given)}
    table = Participant.__table__.c  # type: ignore[attr-defined]
    query = sa.select(*table["id", "source", "pilot", "declined", "failed_check", "standing"])
    rows = []
    for who, source, pilot, declined, failed, standing in plain_rows(db, query.order_by(table.id)):
        version, at, may_publish = consents.get(who, (None, None, False))
        outcomes = {
            "pilot": pilot,
            "withdrew": standing == "withdrawn",
            "screened_out": failed,
            "excluded": standing in ("excluded", "suspended"),
            "analysed": who in voters,
            "declined": declined,
        }
        outcome = next((name for name, holds in outcomes.items() if holds), "dropped_out")
        may_publish = bool(may_publish) and standing != "withdrawn"
        rows.append(ParticipantRow(who, source, outcome, failed, version, at, may_publish))
    return rows


def answer_rows(db: Session) -> list[AnswerRow]:
    everyone = db.exec(select(Participant.id, Participant.answers).order_by(Participant.id))
    return [AnswerRow(who, *answer) for who, answers in everyone for answer in answers.items()]


def describe(db: Session, voters: Collection[str]) -> list[SampleRow]:
    everyone = participant_rows(db, voters)
    people = [row for row in everyone if row.outcome != "pilot"]
    outcomes = Counter(row.outcome for row in people)
    failed = Counter(row.failed_check for row in people if row.outcome == "screened_out")
    not_in_pilot = select(Participant.id).where(~col(Participant.pilot))
    invited = select(func.count()).where(
        Recruit.source == "invitation",
        col(Recruit.participant_id).is_(None) | col(Recruit.participant_id).in_(not_in_pilot),
    )
    flow = {
        "Invited by link": db.exec(invited).one(),
        "Enrolled": len(people),
        "Consented": sum(row.consent_version is not None for row in people),
        "Did not consent": outcomes["declined"],
        **{f"Screened out: {check}": failed[check] for check in sorted(map(str, failed))},
        "No vote yet, or dropped out": outcomes["dropped_out"],
        "Withdrew": outcomes["withdrew"],
        "Excluded or suspended": outcomes["excluded"],
        "Analysed": outcomes["analysed"],
        "In the pilot, apart from all these": len(everyone) - len(people),
    }
    answers: dict[str, Counter[str]] = {}
    for row in answer_rows(db):
        if row.participant in voters:
            answers.setdefault(row.question, Counter())[row.answer] += 1
    rows = [SampleRow(FLOW, step, count) for step, count in flow.items()]
    for question in sorted(answers):
        rows += [SampleRow(question, *group) for group in without_small_groups(answers[question])]
    return rows


def without_small_groups(counts: Counter[str]) -> list[tuple[str, int]]:
    """Small groups are pooled, with larger ones until the pool hides them. It names none."""
    groups = sorted(counts.items(), key=lambda group: (-group[1], group[0]))
    pooled = 0
    while groups and (groups[-1][1] < SMALLEST_GROUP or 0 < pooled < SMALLEST_GROUP):
        pooled += groups.pop()[1]
    return groups + [("Other answers, pooled" if groups else "Too few to show", pooled)] * bool(
        pooled
    )
