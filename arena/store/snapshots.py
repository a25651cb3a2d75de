"""Keeps scenarios and agents as they were used."""

from sqlalchemy.dialects import postgresql, sqlite
from sqlmodel import Session, select

from arena.catalog.scenarios.scenario import Scenario
from arena.catalog.settings.agent_entry import AgentEntry
from arena.catalog.visibility import is_public
from arena.store.tables import Snapshot

_MAX_KEPT = 1000
# A hash names one content for good, so nothing here can grow stale.
_parsed: dict[str, Scenario] = {}


def store_snapshot(db: Session, snapshot: Snapshot) -> None:
    """Adds the snapshot unless it is there. Two writes may bring the same one at once."""
    dialect = postgresql if db.get_bind().dialect.name == "postgresql" else sqlite
    db.exec(dialect.insert(Snapshot).values(snapshot.model_dump()).on_conflict_do_nothing())


def store_scenario(db: Session, scenario: Scenario) -> str:
    hash_ = scenario.hash
    if db.exec(select(Snapshot.hash).where(Snapshot.hash == hash_)).first() is None:
        content, public = scenario.model_dump(mode="json"), is_public(scenario)
        store_snapshot(
            db,
            Snapshot(hash=hash_, kind="scenario", name=scenario.id, content=content, public=public),
        )
    return hash_


def store_agent(db: Session, agent: AgentEntry) -> None:
    content = agent.identity | {"description": agent.description}
    db.merge(Snapshot(hash=agent.hash, kind="agent", name=agent.name, content=content))


def scenario_of(db: Session, scenario_hash: str) -> Scenario:
    if (scenario := _parsed.get(scenario_hash)) is None:
        if len(_parsed) >= _MAX_KEPT:
            _parsed.clear()
        content = db.get_one(Snapshot, scenario_hash).content
        scenario = _parsed[scenario_hash] = Scenario.model_validate(content)
    return scenario
