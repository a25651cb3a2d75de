"""How the study's participants fared with the same agents and scenarios."""

from collections.abc import Sequence

from arena import rating
from arena.callers.rehearsal.plan import Trial
from arena.catalog.study import Study
from arena.store.database import Database
from arena.study.results import call_rows


def human_tasks(study: Study, trials: Sequence[Trial]) -> list[rating.Task]:
    """Only calls that count, with the version of each agent that is being rehearsed."""
    database = Database(study.folder)
    if not database.exists:
        return []
    database.migrate()
    names = {trial.agent.hash: trial.agent.name for trial in trials}
    with database.read() as db:
        calls = call_rows(db)
    database.engine.dispose()
    return [
        rating.Task(names[c.agent_hash], str(c.participant), c.scenario, c.verdict == "success")
        for c in calls
        if c.counted and c.agent_hash in names and c.verdict in ("success", "failure")
    ]
