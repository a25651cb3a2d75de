import time
from collections import Counter

import pytest
from sqlmodel import select

from arena.battles import steps
from arena.battles.assignment import assign
from arena.capacity import limits
from arena.people import participants, privacy
from arena.results.queries import battle_rows
from arena.store.tables import Battle, Call, Vote
from arena.study import counting


@pytest.mark.slow
def test_the_counts_follow_every_kind_of_change(paid):
    study = paid(battles_per_participant=None)
    people = [study.person(number) for number in range(5)]
    ids = [person["id"] for person in people]
    for person in people * 2:
        person.battle()
    with study.database.write() as db:
        left, voided, _ = (assign(db, study.study, who, study.study.agents) for who in ids[:3])
        left.created_at = time.time() - 3 * 3600
        steps.void(db, voided, "the provider failed")
        participants.decide(db, "someone", ids[0], "suspend", "to look")
        participants.decide(db, "someone", ids[0], "approve", "all is well")
        participants.decide(db, "someone", ids[3], "exclude", "never spoke")
    privacy.erase(study.database, "someone", ids[4])
    people[1].battle()

    with study.database.write() as db:
        rows = battle_rows(db)
        alive = {row.battle for row in rows if row.status in ("counted", "open")}
        pairs = Counter((b.agent_a, b.agent_b) for b in db.exec(select(Battle)) if b.id in alive)
        assert counting.by_pair(db) == pairs
        assert counting.counted(db) == sum(row.status == "counted" for row in rows) == 7
        assert (counting.count(db), pairs.total(), limits.spent(db)) == (14, 8, 0)
        statuses = dict(db.exec(select(Battle.id, counting.status())).all())
        assert statuses == {row.battle: row.status for row in rows}
        assert set(statuses.values()) == {"counted", "open", "abandoned", "voided", "excluded"}


def test_a_battle_is_abandoned_two_hours_after_its_last_call_began(paid):
    study = paid()
    study.person(0).battle()

    def seen(db):
        step = steps.step_of(db, battle).name
        return step, battle_rows(db)[0].status, counting.by_pair(db).total()

    with study.database.write() as db:
        db.delete(db.exec(select(Vote)).one())
        battle = db.exec(select(Battle)).one()
        first, last = db.exec(select(Call).order_by(Call.started_at))
        battle.closed_at = None
        battle.created_at = first.started_at = time.time() - 3 * 3600
        last.started_at = time.time() - 1.9 * 3600
        assert seen(db) == ("vote", "open", 1)
        last.started_at = time.time() - 2.1 * 3600
        assert seen(db) == ("void", "abandoned", 0)
