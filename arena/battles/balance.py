"""How often each scenario and each pair has been assigned, which decides the next battle.

Scenarios are counted by id, so an edit keeps a scenario's count. All counts start afresh when a
scenario or an agent joins. Otherwise the newcomer would be in every battle until it had caught up.
"""

import random
import time
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from sqlmodel import Session, select

from arena.catalog.study import StudyConfig
from arena.store.settings import setting, store_setting
from arena.store.tables import Battle, Snapshot
from arena.study import counting
from arena.study.counting import Pair

Pool = Literal["live", "pilot", "clip"]
Option = TypeVar("Option")

_MAX_FIELD = 32


@dataclass(frozen=True)
class Balance:
    """The counts of one pool, as one participant's next draw sees them."""

    db: Session
    pool: Pool
    since: float
    history: Sequence[Battle]
    # The id of each stored version of a scenario, by its hash.
    ids: dict[str, str]

    def scenarios(self) -> Counter[str]:
        assigned: Counter[str] = Counter()
        for version, battles in counting.by_scenario(self.db, *self._conditions()).items():
            assigned[self.ids[version]] += battles
        return assigned

    def pairs(self, scenario_id: str | None = None) -> Counter[Pair]:
        """In all scenarios, unless one is named."""
        if scenario_id is None:
            return counting.by_pair(self.db, *self._conditions())
        assigned: Counter[Pair] = Counter()
        for version, name in self.ids.items():
            if name == scenario_id:
                assigned += counting.by_pair(
                    self.db, *self._conditions(), Battle.scenario == version
                )
        return assigned

    def familiarity(self, key: Callable[[Battle], Hashable]) -> Counter[Hashable]:
        """0 for what the participant has never met, and more the more often they met it lately."""
        ever = Counter({key(battle) for battle in self.history})
        return ever + Counter(key(b) for b in self.history if b.created_at >= self.since)

    def _conditions(self) -> list[Any]:
        conditions = [Battle.is_clip == (self.pool == "clip"), Battle.created_at >= self.since]
        if self.pool != "clip":
            conditions.append(Battle.pilot == (self.pool == "pilot"))
        return conditions


def for_draw(
    db: Session,
    study: StudyConfig,
    pool: Pool,
    on_offer: Collection[str],
    history: Sequence[Battle],
) -> Balance:
    """`on_offer` holds the scenarios' ids and the agents' hashes that this draw can choose from."""
    versions = select(Snapshot.hash, Snapshot.name).where(Snapshot.kind == "scenario")
    ids = dict(db.exec(versions).all())
    name = f"{pool}_balance"
    stored = setting(db, name)
    balance = Balance(db, pool, stored.get("since", 0), history, ids)
    known = set(stored["members"]) if stored else set(balance.scenarios()).union(*balance.pairs())
    since = balance.since if known.issuperset(on_offer) else time.time()
    # An agent that is down for a while stays a member, and makes up for what it missed.
    members = known.intersection(agent.hash for agent in study.enabled_agents).union(on_offer)
    updated = {"since": since, "members": sorted(members)}
    if updated != stored:
        store_setting(db, name, updated)
    return Balance(db, pool, since, history, ids)


def least(options: Iterable[Option], key: Callable[[Option], int]) -> list[Option]:
    """All the options that share the lowest key."""
    marked = [(key(option), option) for option in options]
    lowest = min(mark for mark, _ in marked)
    return [option for mark, option in marked if mark == lowest]


def some_of(agents: list[str], rng: random.Random) -> list[str]:
    """All agents, or a random sample of a large field, whose pairs would be too many to weigh."""
    return agents if len(agents) <= _MAX_FIELD else rng.sample(agents, _MAX_FIELD)
