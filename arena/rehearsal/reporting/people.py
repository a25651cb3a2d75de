"""How the study's participants fared with the same agents and scenarios."""

from collections.abc import Sequence

from arena import rating
from arena.catalog.study import StudyConfig
from arena.rehearsal.plan import Trial
from arena.results.queries import call_rows
from arena.store.database import Database


def human_tasks(study: StudyConfig, trials: Sequence[Trial]) -> list[rating.Task]:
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
