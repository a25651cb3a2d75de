"""Chooses a battle's scenario, variant, pair and order, before the first call.

A block holds each scenario with each ordered pair once. The emptiest cell is filled next, so blocks
complete in a seeded order, and a cell that was voided or abandoned comes up again.
"""

import itertools
import random
from collections import Counter
from collections.abc import Mapping, Sequence

from sqlmodel import Session, col, select

from arena.call.endings import CONSEQUENCES, Ending
from arena.catalog.agent_entry import AgentEntry
from arena.catalog.study import Study
from arena.rating import Comparison, pair_chances
from arena.store.snapshots import store_scenario
from arena.store.tables import Battle, Participant
from arena.study import clip_battles, counting, limits, phases
from arena.study.counting import Pair
from arena.study.opening import opening
from arena.study.refusals import Busy
from arena.study.results import counted_votes, labels

_ASSIGNED = {"participant_id", "scenario", "variant", "agent_a", "agent_b", "chance", "pilot"}


def adaptive_chances(db: Session, agents: Sequence[AgentEntry]) -> dict[Pair, float]:
    """By the agents' hashes. It reads every vote, so call it outside the write lock."""
    names = labels(db)
    hashes = {names[agent.hash]: agent.hash for agent in agents}
    clips = set(db.exec(select(Battle.id).where(Battle.is_clip)))
    live = (vote for vote in counted_votes(db) if vote.battle not in clips)
    votes = [Comparison(v.model_a, v.model_b, v.score_a, v.participant) for v in live]
    return {(hashes[a], hashes[b]): p for (a, b), p in pair_chances(list(hashes), votes).items()}


def next_battle(
    db: Session, study: Study, participant_id: str, chances: Mapping[Pair, float] | None
) -> Battle:
    """A clip battle if one is due and can be had, or else a live one."""
    if phases.status(db).paused:
        raise Busy("This study is not taking new battles at the moment.")
    own = db.exec(select(Battle).where(Battle.participant_id == participant_id)).all()
    is_due = study.is_listening_only or (
        clip_battles.is_due(study, own) and not _untried(own, study.enabled_agents)
    )
    if is_due and (battle := clip_battles.assign(db, study, participant_id, own)):
        return battle
    if study.is_listening_only:
        raise Busy("There is nothing to listen to yet.")
    return assign(db, study, participant_id, limits.agents_for_new_battle(db, study), chances)


def assign(
    db: Session,
    study: Study,
    participant_id: str,
    agents: Sequence[AgentEntry],
    chances: Mapping[Pair, float] | None = None,
) -> Battle:
    """With `chances`, the pair is drawn by them. What the participant met least comes first."""
    own = db.exec(select(Battle).where(Battle.participant_id == participant_id)).all()
    if untried := _untried(own, agents):
        db.add(battle := Battle(**untried.model_dump(include=_ASSIGNED), number=len(own) + 1))
        return battle
    luck = random.Random(f"{opening(db)['seed']} {counting.count(db)}")
    pilot = db.get_one(Participant, participant_id).pilot
    pool = (~col(Battle.is_clip), Battle.pilot == pilot)

    scenarios = {scenario.hash: scenario for scenario in study.scenarios}
    played = counting.by_scenario(db, *pool)
    met = Counter(battle.scenario for battle in own)
    first = None if own else study.settings.first_scenario
    chosen = min(
        scenarios, key=lambda h: (scenarios[h].id != first, met[h], played[h], luck.random())
    )
    scenario = scenarios[chosen]
    seen = Counter(battle.variant for battle in own if battle.scenario == chosen)
    variant = min(scenario.variants, key=lambda name: (seen[name], luck.random()))
    variant = scenario.first_variant if scenario.id == first else variant

    drawn = luck.choices(list(chances), list(chances.values()))[0] if chances else None
    field = drawn or counting.some_of([agent.hash for agent in agents], luck)
    cells = counting.by_pair(db, *pool, Battle.scenario == chosen)
    ordered = counting.by_pair(db, *pool)
    own_pairs = Counter(frozenset((battle.agent_a, battle.agent_b)) for battle in own)
    pairs = list(itertools.permutations(field, 2))
    # Rule by rule, since the first two leave few of the pairs.
    for rule in (
        lambda a, b: own_pairs.get(frozenset((a, b)), 0),
        lambda a, b: cells.get((a, b), 0),
        lambda a, b: ordered[a, b] + ordered[b, a],
        # Strict alternation would tell a participant who is first from the last reveal.
        lambda a, b: max(ordered[a, b] - ordered[b, a] - 1, 0),
    ):
        least = min(marks := list(itertools.starmap(rule, pairs)))
        pairs = [pair for pair, mark in zip(pairs, marks, strict=True) if mark == least]
    a, b = luck.choice(pairs)

    battle = Battle(
        participant_id=participant_id,
        number=len(own) + 1,
        scenario=store_scenario(db, scenario),
        variant=variant,
        agent_a=a,
        agent_b=b,
        chance=chances[drawn] if chances and drawn else None,
        pilot=pilot,
    )
    db.add(battle)
    return battle


def _untried(own: Sequence[Battle], agents: Sequence[AgentEntry]) -> Battle | None:
    """A battle that the participant let go void comes again, or a reload would be a new draw."""
    last = max(own, key=lambda battle: battle.number, default=None)
    causes = [CONSEQUENCES[ending].reason for ending in (Ending.NOT_HEARD, Ending.NOT_CONNECTED)]
    if last is None or last.void_reason not in causes:
        return None
    return last if {last.agent_a, last.agent_b} <= {agent.hash for agent in agents} else None
