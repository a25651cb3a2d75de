"""The tables. Times are seconds since 1970, in UTC. A change here needs a migration."""

import secrets
import time
from typing import Any

from sqlalchemy import JSON
from sqlmodel import Field, SQLModel

SQLModel.metadata.naming_convention = {
    "ix": "ix_%(column_0_label)s",
    "uq": "uq_%(table_name)s_%(column_0_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "pk": "pk_%(table_name)s",
}


def new_id() -> str:
    return secrets.token_hex(10)


class Participant(SQLModel, table=True):
    id: str = Field(default_factory=new_id, primary_key=True)
    token_hash: str = Field(unique=True)
    created_at: float = Field(default_factory=time.time, index=True)
    microphone_checked: bool = False


class Snapshot(SQLModel, table=True):
    """One version of a scenario or an agent, as it was used."""

    hash: str = Field(primary_key=True)
    kind: str
    name: str
    content: dict[str, Any] = Field(sa_type=JSON)
    public: bool = False


class Setting(SQLModel, table=True):
    """A copy of the settings that results depend on, as the study last ran with them."""

    name: str = Field(primary_key=True)
    content: dict[str, Any] = Field(sa_type=JSON)


class Battle(SQLModel, table=True):
    id: str = Field(default_factory=new_id, primary_key=True)
    participant_id: str = Field(foreign_key="participant.id", index=True)
    number: int  # Counts one participant's battles.
    scenario: str = Field(foreign_key="snapshot.hash")
    variant: str
    agent_a: str = Field(foreign_key="snapshot.hash")
    agent_b: str = Field(foreign_key="snapshot.hash")
    created_at: float = Field(default_factory=time.time)
    closed_at: float | None = None
    void_reason: str | None = None
    chance: float | None = None


class Call(SQLModel, table=True):
    id: str = Field(default_factory=new_id, primary_key=True)
    purpose: str
    scenario: str = Field(foreign_key="snapshot.hash")
    variant: str
    agent: str = Field(foreign_key="snapshot.hash", index=True)
    started_at: float = Field(default_factory=time.time, index=True)
    ended_at: float | None = None
    ending: str | None = None
    detail: str = ""
    seconds: float | None = None
    cost: float | None = None
    processed: bool = Field(default=False, index=True)
    examined: bool = Field(default=False, index=True)
    # Derived from the annotations, by `study.outcomes.refresh`.
    verdict: str | None = None
    automatic_verdict: str | None = None
    decided_by: str | None = None
    needs_reviewer: bool = Field(default=False, index=True)
    failure_kind: str | None = None
    leaked: bool = False
    latency_seconds: float | None = None
    talk_seconds: float | None = None


class Attempt(SQLModel, table=True):
    """Makes a call one side of a battle."""

    battle_id: str = Field(foreign_key="battle.id", primary_key=True)
    side: str = Field(primary_key=True)
    number: int = Field(primary_key=True)
    call_id: str = Field(foreign_key="call.id", unique=True)
    believed_completed: str | None = None
    learned: str | None = None
    learned_right: bool | None = None


class Vote(SQLModel, table=True):
    battle_id: str = Field(foreign_key="battle.id", primary_key=True)
    source: str
    choice: str
    comment: str = ""
    created_at: float = Field(default_factory=time.time)


class Annotation(SQLModel, table=True):
    """Append-only. Of a call's annotations of one kind, the latest stands."""

    id: int | None = Field(default=None, primary_key=True)
    call_id: str = Field(foreign_key="call.id", index=True)
    kind: str = Field(index=True)
    author: str
    version: str
    content: dict[str, Any] = Field(sa_type=JSON)
    created_at: float = Field(default_factory=time.time)


class Exclusion(SQLModel, table=True):
    """Append-only. The latest for a participant stands."""

    id: int | None = Field(default=None, primary_key=True)
    participant_id: str = Field(foreign_key="participant.id")
    excluded: bool
    author: str
    reason: str
    created_at: float = Field(default_factory=time.time)


class Lease(SQLModel, table=True):
    """Held by each live connection. A call's lease has the call's id."""

    id: str = Field(default_factory=new_id, primary_key=True)
    participant_id: str | None = Field(default=None, foreign_key="participant.id")
    expires_at: float
    leave_requested: bool = False


class Worker(SQLModel, table=True):
    role: str = Field(primary_key=True)
    port: int
    status: dict[str, Any] = Field(sa_type=JSON)
    seen_at: float = Field(default_factory=time.time)
