"""A study's finished battles, and the judgements of them among its annotations.

A judgement can quote the participant, so it is stored nowhere else, and is erased with their
calls. It belongs to the call that was played first.
"""

from collections import defaultdict
from dataclasses import asdict, dataclass

import sqlalchemy as sa
from sqlmodel import Session, col

from arena.base.frozen import content_hash
from arena.judges.protocol import Answer, Criterion
from arena.results.queries import battle_rows, clip_battle_rows
from arena.results.rows import BattleRow
from arena.store.annotations import history
from arena.store.tables import Annotation, Attempt, Call

KIND = "judgement"
FORMAT_VERSION = 1


@dataclass(frozen=True)
class Panel:
    """One version of a judge, with one criterion. Its verdicts make one board."""

    judge: str
    judge_hash: str
    criterion: Criterion

    @property
    def version(self) -> str:
        return content_hash([self.judge_hash, asdict(self.criterion)])


@dataclass(frozen=True)
class PlayedBattle:
    """Both calls took place, or are stored answers to a clip. Each mapping is by side."""

    row: BattleRow
    calls: dict[str, str]
    seconds: dict[str, float]
    is_clip: bool = False

    def played(self, order: str) -> tuple[str, str]:
        return self.calls[order[0]], self.calls[order[1]]


@dataclass(frozen=True)
class Judgements:
    """`answers` are by the two calls, in the order in which they were played."""

    panel: Panel
    answers: dict[tuple[str, str], Answer]


def played_battles(db: Session) -> list[PlayedBattle]:
    """Those with a vote, and those that the participant left just before it."""
    query = sa.select(col(Attempt.battle_id), col(Attempt.side), col(Call.id), col(Call.seconds))
    # The participant is asked about a call only if the call is kept.
    query = query.join(Call).where(col(Attempt.believed_completed).is_not(None))
    calls: dict[str, dict[str, str]] = defaultdict(dict)
    lengths: dict[str, dict[str, float]] = defaultdict(dict)
    for battle, side, call, seconds in db.connection().execute(query):
        calls[battle][side], lengths[battle][side] = call, seconds or 0
    clips = {row.battle: row for row in clip_battle_rows(db)}
    for battle, clip in clips.items():
        calls[battle] = {"a": clip.call_a, "b": clip.call_b}
        lengths[battle] = {"a": clip.seconds_a, "b": clip.seconds_b}
    return [
        PlayedBattle(row, calls[row.battle], lengths[row.battle], row.battle in clips)
        for row in battle_rows(db)
        if row.status in ("counted", "abandoned") and len(calls[row.battle]) == 2
    ]


def judgement(panel: Panel, played: tuple[str, str], answer: Answer) -> Annotation:
    call_id, second = played
    content = {
        "format": FORMAT_VERSION,
        "panel": asdict(panel),
        "answer": asdict(answer),
        "second": second,
    }
    author = f"judge:{panel.judge}"
    return Annotation(
        call_id=call_id, kind=KIND, author=author, version=panel.version, content=content
    )


def judgements(db: Session) -> dict[str, Judgements]:
    """By the panel's version. Those in a newer release's format are left out."""
    found: dict[str, Judgements] = {}
    for row in history(db, [KIND]):
        if row.content["format"] > FORMAT_VERSION:
            continue
        if row.version not in found:
            panel = row.content["panel"]
            panel = panel | {"criterion": Criterion(**panel["criterion"])}
            found[row.version] = Judgements(Panel(**panel), {})
        played = (row.call_id, row.content["second"])
        found[row.version].answers[played] = Answer(**row.content["answer"])
    return found
