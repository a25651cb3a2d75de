"""Which agents can take a call now, as the process that runs them last reported."""

import time
from typing import Literal

from pydantic import BaseModel
from sqlmodel import Session

from arena.catalog.agent_entry import AgentEntry
from arena.catalog.study import Study
from arena.store.tables import Worker

Role = Literal["media", "agents", "jobs"]
Status = Literal["preparing", "ready", "unavailable"]

_SILENT_WORKER_SECONDS = 15


class AgentStatus(BaseModel):
    status: Status = "preparing"
    detail: str = ""


class Roster(BaseModel):
    agents: dict[str, AgentStatus] = {}
    done_bytes: int = 0
    total_bytes: int = 0

    def of(self, agent_hash: str) -> AgentStatus:
        return self.agents.get(agent_hash, AgentStatus())

    def ready(self, study: Study) -> list[AgentEntry]:
        return [agent for agent in study.enabled_agents if self.of(agent.hash).status == "ready"]

    def expected(self, study: Study) -> set[str]:
        """The hashes of the agents that are ready, or on their way."""
        return {a.hash for a in study.enabled_agents if self.of(a.hash).status != "unavailable"}

    def overall(self, study: Study) -> Status:
        statuses = [self.of(agent.hash).status for agent in study.enabled_agents]
        if statuses.count("ready") >= 2:
            return "ready"
        return "preparing" if len(statuses) - statuses.count("unavailable") >= 2 else "unavailable"


def live_worker(db: Session, role: Role) -> Worker | None:
    worker = db.get(Worker, role)
    return worker if worker and worker.seen_at > time.time() - _SILENT_WORKER_SECONDS else None


def read_roster(db: Session) -> Roster:
    worker = live_worker(db, "agents")
    return Roster.model_validate(worker.status) if worker else Roster()
