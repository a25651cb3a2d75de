"""Reads a scenario back as it was used."""

from sqlmodel import Session

from arena.catalog.scenario import Scenario
from arena.store.tables import Snapshot


def scenario_of(db: Session, scenario_hash: str) -> Scenario:
    return Scenario.model_validate(db.get_one(Snapshot, scenario_hash).content)
