from arena.catalog.participation import WatchRules
from arena.catalog.study import load_study
from arena.study import battles, conduct, participants, pay
from arena.study.assignment import assign
from tests.support.server import make_study
from tests.support.stored_calls import open_database
from tests.support.virtual_call import FakeLink, FakeTransport, hold


async def test_who_gives_up_on_silent_agents_votes_and_is_paid_and_not_flagged(tmp_path):
    study = load_study(make_study(tmp_path / "study", agents=None, pay={"per_call": 1}))
    outcome, _ = await hold(tmp_path, study.scenarios[0], FakeTransport(frames=350), FakeLink())
    with open_database(study).write() as db:
        who = participants.create(db)[0].id
        for _ in range(2):
            battle = assign(db, study, who, study.enabled_agents)
            for side in "ab":
                call = battles.begin_call(db, battle, side, capacity=5)
                pay.earn(db, who, call.id, study.settings.pay, "per_call")
                battles.end_call(db, call.id, outcome.ending, "", outcome.seconds)
                battles.answer(db, battle, side, "no")
            battles.vote(db, battle, "both_bad", "")
        assert conduct.signals(db, WatchRules(), [who]) == {who: []}
        assert pay.earned(db, [who])[who].startswith("4.00")
