"""What a participant agrees to. Its version is the hash of the words that they were shown."""

from typing import Any

from sqlmodel import Session, col, select

from arena.base.frozen import content_hash
from arena.base.refusals import OutOfTurn
from arena.catalog.study import StudyConfig
from arena.catalog.vendors import vendors
from arena.store.database import once_per_read
from arena.store.snapshots import store_snapshot
from arena.store.tables import Consent, Participant, Snapshot

_LISTENING = (
    "You will hear answers by AI agents, not by people. They may say things that are wrong.",
    "Your microphone is not used, and nothing that you say is recorded.",
    "Your answers and votes are kept under a random name, and results are published.",
)
_PUBLICATION = (
    "My recordings and transcripts may also be published, for others to use in research. "
    "People could recognise my voice. (Optional)"
)


def form(study: StudyConfig) -> dict[str, Any]:
    settings = study.settings.consent
    named = [] if study.is_listening_only else vendors(study)
    erased = "answers and votes"
    points, publication = list(_LISTENING), None
    if not study.is_listening_only:
        erased = f"recordings, transcripts, {erased}"
        points, publication = _about_calls(study, named), _PUBLICATION
    points[1:1] = _about_work(study)
    points.append(
        "You can withdraw at any time from this page, in this browser. That erases your "
        f"{erased} here. You keep what you have earned, and we "
        "keep the id that you were recruited by, with a record of your pay."
    )
    if settings.contact:
        points.append(f"For questions, or to withdraw later, contact {settings.contact}.")
    content = {
        "introduction": settings.text,
        "points": points,
        "agreement": "I am 18 or older, I have read the above, and I agree to take part.",
        "publication": publication,
        "vendors": named,
    }
    return content | {"version": content_hash(content)}


def _about_work(study: StudyConfig) -> list[str]:
    quota, pay = study.settings.battles_per_participant, study.settings.pay
    has_calls, has_clips = not study.is_listening_only, study.settings.clips.share > 0
    battle = "make two calls" if has_calls else "hear two answers"
    work = f"In each battle you {battle} and vote."
    if has_calls and has_clips:
        work += " In some, you may only listen."
    if quota:
        work += f" You are asked for {quota} {'battle' if quota == 1 else 'battles'}."
    rates = {
        "the checks at the start": pay.screening,
        "each call": pay.per_call if has_calls else 0,
        "each battle in which you only listen": pay.per_clip_battle if has_clips else 0,
    }
    earned = [f"{rate:.2f} {pay.currency} for {what}" for what, rate in rates.items() if rate]
    return [work, f"However you vote, you earn {', and '.join(earned)}."] if earned else [work]


def _about_calls(study: StudyConfig, named: list[str]) -> list[str]:
    days = study.settings.consent.audio_days
    sent = f"may be sent to: {', '.join(named)}. Their own terms govern their copies"
    kept = "with no time limit" if days == "forever" else f"for {days:,} days"
    return [
        "You will talk to AI agents, not to people. They may say things that are wrong.",
        "Your calls are recorded and transcribed. You play a fictional caller, so you need give "
        "no details of your own.",
        f"Your voice and words {sent if named else 'stay on the server of this study'}.",
        f"The recordings are kept {kept}. Transcripts, answers and votes are kept under a random "
        "name, and results are published.",
    ]


@once_per_read
def latest(db: Session, participant_id: str) -> Consent | None:
    theirs = select(Consent).where(Consent.participant_id == participant_id)
    return db.exec(theirs.order_by(col(Consent.id).desc())).first()


def is_needed(db: Session, study: StudyConfig, participant_id: str) -> bool:
    """Whether they have yet to agree to today's text, which changes when a vendor is added."""
    if not study.settings.consent.required:
        return False
    given = latest(db, participant_id)
    return given is None or given.version != form(study)["version"]


def give(
    db: Session, study: StudyConfig, participant_id: str, version: str, may_publish: bool
) -> None:
    shown = form(study)
    if version != shown["version"]:
        raise OutOfTurn("The text has just changed. Please read it again.")
    if shown["publication"] is None:  # They were not asked, so their earlier choice is kept.
        before = latest(db, participant_id)
        may_publish = bool(before and before.may_publish)
    store_snapshot(db, Snapshot(hash=version, kind="consent", name="consent", content=shown))
    db.add(Consent(participant_id=participant_id, version=version, may_publish=may_publish))


def may_hear(db: Session, participant_id: str, vendor: str | None) -> bool:
    """Whether their audio may go to this vendor. None stands for this machine."""
    if db.get_one(Participant, participant_id).standing == "withdrawn":
        return False
    if vendor is None:
        return True
    given = latest(db, participant_id)
    named = db.get_one(Snapshot, given.version).content["vendors"] if given else []
    return vendor.casefold() in map(str.casefold, named)


def was_settled(db: Session, study: StudyConfig, participant_id: str) -> bool:
    return not study.settings.consent.required or latest(db, participant_id) is not None
