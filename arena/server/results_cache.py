"""Keeps the analysis of a study, which takes seconds once it is large."""

import functools
import threading
import time
from dataclasses import dataclass

from fastapi import HTTPException
from sqlmodel import Session, col, func, select

from arena.grading.rulings import Agreement
from arena.reports.analysis import Analysis, analyse
from arena.reports.dataset import Filter, read_dataset
from arena.review.queue import sample_agreement
from arena.store.database import Database
from arena.store.tables import Annotation, AuditEntry, Battle, Call, Participant

_MAX_KEPT = 32
# Battles become abandoned without any change to the data.
_MAX_AGE_SECONDS = 300
# Slow results are reused although new votes have come, so that they take a tenth of a core at most.
_SLOW_SECONDS, _REST_PER_SECOND_OF_WORK = 2, 10


@dataclass
class Results:
    analysis: Analysis
    choices: dict[str, list[str]]
    agreement: Agreement

    @functools.cached_property
    def charts(self) -> dict[str, bytes]:
        from arena.reports.charts import draw_charts  # Matplotlib would slow the server's start.

        return draw_charts(self.analysis.standings, "votes", "calls")


@dataclass
class _Kept:
    results: Results
    data: object
    decisions: object
    made_at: float
    seconds: float


class ResultsCache:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._kept: dict[Filter, _Kept] = {}
        self._working = threading.Lock()

    def get(self, wanted: Filter) -> Results:
        # Waiting visitors would take the threads that participants need.
        if not self._working.acquire(timeout=5):
            raise HTTPException(503, "The results are being worked out. Please try again shortly.")
        try:
            with self._database.read() as db:
                return self._get(db, wanted)
        finally:
            self._working.release()

    def _get(self, db: Session, wanted: Filter) -> Results:
        # An erasure or an exclusion is in the audit log, and must show at once.
        decisions, data, now = (
            db.exec(select(func.max(AuditEntry.id))).one(),
            _marks(db),
            time.time(),
        )
        if (kept := self._kept.get(wanted)) and kept.decisions == decisions:
            rest = _REST_PER_SECOND_OF_WORK * kept.seconds * (kept.seconds > _SLOW_SECONDS)
            if now - kept.made_at < (_MAX_AGE_SECONDS if kept.data == data else rest):
                return kept.results
        if len(self._kept) >= _MAX_KEPT:
            self._kept.clear()
        began, results = time.thread_time(), _work_out(db, wanted)
        self._kept[wanted] = _Kept(results, data, decisions, now, time.thread_time() - began)
        return results


def _marks(db: Session) -> tuple[object, ...]:
    marks = (func.max(Battle.closed_at), func.max(Annotation.id), func.max(Participant.created_at))
    unexamined = db.exec(select(func.count()).where(col(Call.examined).is_(False))).one()
    return (unexamined, *(db.exec(select(mark)).one() for mark in marks))


def _work_out(db: Session, wanted: Filter) -> Results:
    # Counting an open battle would tell its participant who is in it.
    data = read_dataset(db).without("open")
    try:
        analysis = analyse(data.filtered(wanted))
    except ValueError as error:
        raise HTTPException(404, f"Nothing to show: {error}") from error
    choices = {
        "scenario": sorted({scenario.scenario for scenario in data.scenarios}),
        "tag": data.tags,
        "agent": [agent.agent for agent in data.agents],
    }
    return Results(analysis, choices, sample_agreement(db))
