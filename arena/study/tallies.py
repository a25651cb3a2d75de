"""Running counts of battles, so that no request has to go through them all.

Each battle notes how it is counted. `settle` compares that with what it should be, so a call too
many does no harm, and one that was forgotten is made up for at the next start.
"""

import functools
import random
from collections import Counter
from collections.abc import Collection
from typing import Any, Literal

import sqlalchemy as sa
from sqlmodel import Session, col, select

from arena.store.database import WHO, plain_rows, quick_rows
from arena.store.tables import Battle, Tally
from arena.study.counting import is_counted, is_overdue, left_out

Pool = Literal["live", "pilot", "clip"]
Total = Literal["assigned", "counted"]
Pair = tuple[str, str]

ANY = ""
_MAX_FIELD = 32
_POOLS = ("live", "pilot", "clip")
_TOTAL = select(Tally.battles).where(Tally.pool == WHO)
_OVERDUE = select(Battle.id).where(col(Battle.pool).in_(_POOLS), is_overdue()).limit(1)
_ADD = sa.text(
    "INSERT INTO tally (pool, scenario, agent_a, agent_b, battles) VALUES (:p, :s, :a, :b, :n) "
    "ON CONFLICT (pool, scenario, agent_a, agent_b) "
    "DO UPDATE SET battles = tally.battles + excluded.battles"
)


def add(db: Session, battle: Battle) -> Battle:
    db.add(battle)
    settle(db, Battle.id == battle.id)
    return battle


@functools.cache
def _unsettled() -> Any:
    is_lost = col(Battle.void_reason).is_not(None) | is_overdue()
    pool = sa.case(
        (is_lost | col(Battle.participant_id).in_(left_out()), "none"),
        (col(Battle.is_clip), "clip"),
        (col(Battle.pilot), "pilot"),
        else_="live",
    )
    columns = (Battle.id, Battle.scenario, Battle.agent_a, Battle.agent_b, Battle.pool)
    query = sa.select(*map(col, columns), col(Battle.counted), pool, counts := is_counted())
    return query.where((col(Battle.pool) != pool) | (col(Battle.counted) != counts))


def settle(db: Session, *conditions: Any) -> None:
    """To be called for the battles that were changed, or whose participant's standing was."""
    changes: Counter[tuple[str, str, str, str]] = Counter()
    notes = []
    for battle, scenario, a, b, was_in, counted, is_in, now_counts in db.execute(
        _unsettled().where(*conditions)
    ):
        notes.append({"id": battle, "pool": is_in, "counted": now_counts})
        changes["assigned", ANY, ANY, ANY] += was_in == ""
        changes["counted", ANY, ANY, ANY] += now_counts - counted
        for name, change in ((was_in, -1), (is_in, 1)):
            if name in _POOLS:
                for key in ((scenario, a, b), (scenario, ANY, ANY), (ANY, a, b)):
                    changes[name, *key] += change
    if notes:
        db.execute(sa.update(Battle), notes)
    if rows := [dict(zip("psabn", (*k, n), strict=True)) for k, n in changes.items() if n]:
        db.connection().execute(_ADD, rows)


def settle_overdue(db: Session) -> None:
    if db.exec(_OVERDUE).first():
        settle(db, col(Battle.pool).in_(_POOLS), is_overdue())


def total(db: Session, name: Total) -> int:
    return quick_rows(db, _TOTAL, name).scalar() or 0


def by_scenario(db: Session, pool: Pool, scenarios: Collection[str]) -> Counter[str]:
    query = select(Tally.scenario, Tally.battles).where(Tally.pool == pool, Tally.agent_a == ANY)
    return Counter(dict(db.exec(query.where(col(Tally.scenario).in_(scenarios))).all()))


def by_pair(db: Session, pool: Pool, scenario: str, agents: Collection[str]) -> Counter[Pair]:
    """In the order in which the agents were met. The scenario may be ANY."""
    query = select(Tally.agent_a, Tally.agent_b, Tally.battles).where(
        Tally.pool == pool, Tally.scenario == scenario, col(Tally.agent_a).in_(agents)
    )
    return Counter({(a, b): battles for a, b, battles in plain_rows(db, query)})


def some_of(agents: list[str], luck: random.Random) -> list[str]:
    """Of a large field, only the pairs of a random part are weighed, as they grow by the square."""
    return agents if len(agents) <= _MAX_FIELD else luck.sample(agents, _MAX_FIELD)
