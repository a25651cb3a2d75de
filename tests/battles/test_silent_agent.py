from arena.battles import steps
from arena.battles.assignment import assign
from arena.catalog.settings.participation import WatchRules
from arena.catalog.study import load_study
from arena.people import participants, pay, quality_signals
from arena.review import process_call
from arena.store.tables import Battle, Call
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
                call = steps.begin_call(db, battle, side, capacity=5)
                pay.earn(db, who, call.id, study.settings.pay, "per_call")
                steps.end_call(db, call.id, outcome.ending, "", outcome.seconds)
                steps.answer(db, battle, side, "no")
            steps.vote(db, battle, "both_bad", "")
        assert quality_signals.signals(db, WatchRules(), [who]) == {who: []}
        assert pay.earned(db, [who])[who].startswith("4.00")


async def test_an_agent_that_was_not_ready_and_left_the_rotation_is_graded_anew(tmp_path):
    study = load_study(make_study(tmp_path / "study", agents=None))
    database = open_database(study)
    with database.write() as db:
        battle = assign(db, study, participants.create(db)[0].id, study.enabled_agents)
        call = steps.begin_call(db, battle, "a", capacity=5)
    folder, link = database.records.folder(call.id), FakeLink(ready=False)
    outcome, _ = await hold(folder, study.scenarios[0], FakeTransport(), link)
    with database.write() as db:
        steps.end_call(db, call.id, outcome.ending, "", outcome.seconds)
    found = []
    for agents in ([battle.agent_a, battle.agent_b], [battle.agent_b]):
        with database.write() as db:
            steps.void_if_stale(db, db.get_one(Battle, battle.id), agents)
        process_call.process(database, study, call.id)
        with database.read() as db:
            step = steps.step_of(db, db.get_one(Battle, battle.id))
            found.append((step.name, db.get_one(Call, call.id).verdict))
    assert found == [("call", "unverifiable"), ("question", "failure")]
