"""Sets up the scan for self-naming from what is stored about a call and the study's agents."""

from sqlmodel import Session, select

from arena.grading.leaks import LeakScan
from arena.store.snapshots import scenario_of
from arena.store.tables import Call, Snapshot


def leak_scan(db: Session, call: Call) -> LeakScan:
    agents = db.exec(select(Snapshot).where(Snapshot.kind == "agent"))
    return LeakScan(
        [agent.content for agent in agents],
        db.get_one(Snapshot, call.agent).content,
        scenario_of(db, call.scenario).variants[call.variant],
    )
