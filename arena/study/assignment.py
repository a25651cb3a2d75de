"""Chooses a battle's scenario, variant, pair and order, before the first call."""

import itertools
import random
from collections import Counter
from collections.abc import Sequence

from sqlmodel import Session, col, func, select

from arena.catalog.agent_entry import AgentEntry
from arena.catalog.scenario import Scenario
from arena.catalog.visibility import is_public
from arena.store.tables import Battle, Snapshot


def assign(
    db: Session,
    participant_id: str,
    scenarios: Sequence[Scenario],
    agents: Sequence[AgentEntry],
    chance: random.Random,
    first_scenario: str | None = None,
) -> Battle:
    """What this participant has met least comes first, then what everyone has, then chance."""
    own = db.exec(select(Battle).where(Battle.participant_id == participant_id)).all()
    own_scenarios = Counter(battle.scenario for battle in own)
    own_variants = Counter((battle.scenario, battle.variant) for battle in own)
    own_pairs = Counter(frozenset((battle.agent_a, battle.agent_b)) for battle in own)
    cell = (col(Battle.scenario), col(Battle.agent_a), col(Battle.agent_b))
    query = select(*cell, func.count()).where(col(Battle.void_reason).is_(None)).group_by(*cell)
    played: Counter[str] = Counter()
    ordered: Counter[tuple[str, str]] = Counter()
    for scenario_hash, a, b, count in db.exec(query):
        played[scenario_hash] += count
        ordered[a, b] += count

    by_hash = {scenario.hash: scenario for scenario in scenarios}
    chosen = min(
        by_hash,
        key=lambda h: (
            bool(own) or by_hash[h].id != first_scenario,
            own_scenarios[h],
            played[h],
            chance.random(),
        ),
    )
    scenario = by_hash[chosen]
    variant = min(scenario.variants, key=lambda name: (own_variants[chosen, name], chance.random()))
    entries = {agent.hash: agent for agent in agents}
    pair = min(
        itertools.permutations(entries, 2),
        key=lambda p: (
            own_pairs[frozenset(p)],
            ordered[p[0], p[1]] + ordered[p[1], p[0]],
            # Strict alternation would tell a participant who is first from the last reveal.
            max(ordered[p[0], p[1]] - ordered[p[1], p[0]] - 1, 0),
            chance.random(),
        ),
    )

    content = scenario.model_dump(mode="json")
    public = is_public(scenario)
    db.merge(
        Snapshot(hash=chosen, kind="scenario", name=scenario.id, content=content, public=public)
    )
    for agent in (entries[h] for h in pair):
        content = agent.identity | {"description": agent.description}
        db.merge(Snapshot(hash=agent.hash, kind="agent", name=agent.name, content=content))
    db.flush()
    battle = Battle(
        participant_id=participant_id,
        number=len(own) + 1,
        scenario=chosen,
        variant=variant,
        agent_a=pair[0],
        agent_b=pair[1],
    )
    db.add(battle)
    return battle
