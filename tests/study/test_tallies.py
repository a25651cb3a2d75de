import random
import time
from collections import Counter

from sqlmodel import select

from arena.store.tables import Battle, Tally
from arena.study import battles, limits, participants, privacy, tallies
from arena.study.assignment import assign
from arena.study.opening import record_opening
from arena.study.results import battle_rows


def test_the_tallies_follow_every_kind_of_change(paid):
    study, luck = paid(battles_per_participant=None), random.Random(1)
    people = [study.person(number) for number in range(5)]
    ids = [person["id"] for person in people]
    for person in people * 2:
        person.battle()
    with study.database.write() as db:
        left, voided, _ = (assign(db, study.study, who, study.study.agents) for who in ids[:3])
        left.created_at = time.time() - 3 * 3600
        battles.void(db, voided, "the provider failed")
        participants.decide(db, "someone", ids[0], "suspend", "to look")
        participants.decide(db, "someone", ids[0], "approve", "all is well")
        participants.decide(db, "someone", ids[3], "exclude", "never spoke")
    privacy.erase(study.database, "someone", ids[4])
    people[1].battle()

    def stored(db):
        return {tuple(t.model_dump().values()) for t in db.exec(select(Tally))}

    with study.database.write() as db:
        rows = battle_rows(db)
        alive = {row.battle for row in rows if row.status in ("counted", "open")}
        pairs = Counter((b.agent_a, b.agent_b) for b in db.exec(select(Battle)) if b.id in alive)
        hashes = [agent.hash for agent in study.study.agents]
        assert tallies.by_pair(db, "live", tallies.ANY, hashes) == pairs
        assert tallies.total(db, "counted") == sum(row.status == "counted" for row in rows) == 7
        assert (tallies.total(db, "assigned"), pairs.total(), limits.spent(db)) == (14, 8, 0)
        before = stored(db)
        record_opening(db, study.study)
        assert stored(db) == before
    assert len(set(tallies.some_of(list(map(str, range(300))), luck))) == 32
