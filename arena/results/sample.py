"""Who took part and what became of them, without anything that could name a person."""

from collections import Counter
from collections.abc import Collection

from sqlmodel import Session, col, func, select

from arena.results.rows import AnswerRow, ParticipantRow, SampleRow
from arena.store.tables import Consent, Participant, Recruit

FLOW = "Participants"
SMALLEST_GROUP = 5


def participant_rows(db: Session, voters: Collection[str]) -> list[ParticipantRow]:
    """`voters` are those with a vote that counts."""
    consents = {c.participant_id: c for c in db.exec(select(Consent).order_by(col(Consent.id)))}
    rows = []
    for person in db.exec(select(Participant).order_by(Participant.id)):
        outcomes = {
            "pilot": person.pilot,
            "withdrew": person.standing == "withdrawn",
            "screened_out": person.failed_check,
            "excluded": person.standing in ("excluded", "suspended"),
            "analysed": person.id in voters,
            "declined": person.declined,
        }
        outcome = next((name for name, holds in outcomes.items() if holds), "dropped_out")
        head = (person.id, person.source, outcome, person.failed_check)
        if consent := consents.get(person.id):
            may_publish = consent.may_publish and person.standing != "withdrawn"
            rows.append(ParticipantRow(*head, consent.version, consent.created_at, may_publish))
        else:
            rows.append(ParticipantRow(*head, None, None, False))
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
    """Pools the small groups, and adds larger ones until the pool itself is not small."""
    groups = sorted(counts.items(), key=lambda group: (-group[1], group[0]))
    pooled = 0
    while groups and (groups[-1][1] < SMALLEST_GROUP or 0 < pooled < SMALLEST_GROUP):
        pooled += groups.pop()[1]
    if pooled:
        groups.append(("Other answers, pooled" if groups else "Too few to show", pooled))
    return groups
