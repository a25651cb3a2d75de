"""A study's battles as work for a judge, as far as their participants have agreed."""

import functools
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import soundfile
import soxr
from sqlmodel import Session

from arena.catalog.settings.participation import ConsentSettings
from arena.judges.protocol import MAX_CLIP_SECONDS, RATE, Answer, Clip, Criterion
from arena.judges.runner import ORDERS, Skip
from arena.judges.stored import Panel, PlayedBattle, judgement, judgements, played_battles
from arena.people import privacy
from arena.people.consent import may_hear
from arena.record.reader import UnreadableRecord
from arena.store import kept_audio
from arena.store.annotations import latest
from arena.store.database import Database
from arena.store.snapshots import scenario_of

_SETTING = (
    "Each recording is a phone call in which the same caller talks to another voice agent. Judge "
    "only the agents. The caller's goal in both was: {goal}\n{criterion}"
)
_CLIP_SETTING = (
    "Each recording holds the same spoken instruction, and another voice agent's answer to it. "
    "Judge only the answers, by what they say and how they say it.\n{criterion}"
)
_NO_AUDIO = "its audio was erased, has expired or is damaged"


@dataclass(frozen=True)
class BattleJob:
    database: Database
    battle: PlayedBattle
    criterion: Criterion
    panel: Panel
    vendor: str | None
    answers: dict[tuple[str, str], Answer]
    retention: ConsentSettings

    @property
    def seconds(self) -> float:
        return sum(self.battle.seconds.values())

    def answer(self, order: str) -> Answer | None:
        return self.answers.get(self.battle.played(order))

    def clips(self) -> tuple[Clip, Clip]:
        # Consent can be withdrawn while a long run goes on.
        with self.database.read() as db:
            self.require_allowed(db)
        return self._clip("a"), self._clip("b")

    def keep(self, order: str, answer: Answer) -> None:
        played = self.battle.played(order)
        with self.database.write(self.battle.row.participant) as db:
            # An answer that arrives after an erasure must not bring the caller's words back.
            self.require_allowed(db)
            db.add(judgement(self.panel, played, answer))
        self.answers[played] = answer

    def require_allowed(self, db: Session) -> None:
        # A clip battle holds no sound of its participant.
        if not self.battle.is_clip and not may_hear(db, self.battle.row.participant, self.vendor):
            hearer = f"{self.vendor} hearing it" if self.vendor else "its use"
            raise Skip(f"its participant has not agreed to {hearer}")
        for call_id in self.battle.calls.values():
            if not kept_audio.has_audio(db, call_id, self.retention):
                raise Skip(_NO_AUDIO)
        if max(self.battle.seconds.values()) > MAX_CLIP_SECONDS:
            raise Skip(f"a call is longer than the limit of {MAX_CLIP_SECONDS} s")

    def _clip(self, side: str) -> Clip:
        try:
            record = self.database.records.read(self.battle.calls[side])
            audio = record.audio()
        except (UnreadableRecord, OSError, soundfile.SoundFileError) as error:
            raise Skip(_NO_AUDIO) from error
        if self.battle.is_clip:
            with self.database.read() as db:
                [spans] = latest(db, "clip", [self.battle.calls[side]]).values()
            start, end = spans["instruction"][0], max(spans["instruction"][1], spans["answer"][1])
            audio = audio[int(start * record.sample_rate) : int(end * record.sample_rate)]
        if not len(audio):
            raise Skip(_NO_AUDIO)
        caller, agent = soxr.resample(audio / np.float32(32768), record.sample_rate, RATE).T
        return Clip(agent, caller)


def battle_jobs(
    database: Database, panel: Panel, vendor: str | None
) -> tuple[list[BattleJob], Counter[str]]:
    """Also how many battles are left out, by reason."""
    jobs, skipped = [], Counter[str]()
    retention = privacy.retention(database.folder.parent)
    with database.read() as db:
        earlier = judgements(db).get(panel.version)
        answers = earlier.answers if earlier else {}
        scenario = functools.cache(functools.partial(scenario_of, db))
        # Many clip battles play the same two answers, which are judged once.
        for battle in {frozenset(b.calls.values()): b for b in played_battles(db)}.values():
            goal = scenario(battle.row.scenario_hash).variants[battle.row.variant].card.goal
            text = (_CLIP_SETTING if battle.is_clip else _SETTING).format(
                goal=goal, criterion=panel.criterion.text
            )
            criterion = replace(panel.criterion, text=text)
            job = BattleJob(database, battle, criterion, panel, vendor, answers, retention)
            try:
                if not all(map(job.answer, ORDERS)):
                    job.require_allowed(db)
                jobs.append(job)
            except Skip as skip:
                skipped[str(skip)] += 1
    return jobs, skipped
