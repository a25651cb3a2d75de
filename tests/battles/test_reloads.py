import random
from collections import Counter

import pytest
from sqlmodel import select

from arena.battles import steps
from arena.call.endings import CONSEQUENCES, Ending
from arena.results.queries import call_rows
from arena.store.tables import Attempt, Battle, Call, Earning
from tests.support.dealing import deal, set_status

# How a call ends when its page is reloaded: before it connects, before it is tried, and after.
BY_RELOAD = [Ending.NOT_CONNECTED, Ending.NOT_HEARD, Ending.LEFT]
UNTRIED = BY_RELOAD[:2]


@pytest.mark.slow
def test_reloading_call_b_twice_does_not_start_again_from_a(paid):
    person = paid().person(1)
    battle = person.post("battles").json()["battle"]["id"]
    person.call("a")
    for ending in UNTRIED:
        person.call("b", ending)
    now = person.post("battles").json()["battle"]
    assert (now["id"], now["step"], now["side"]) == (battle, "call", "b")
    person.call("b")
    assert person["earned"] == "0.70 GBP"


@pytest.mark.slow
@pytest.mark.parametrize(("held", "code"), [("", "OUT2"), ("a", "DONE1")])
def test_six_untried_calls_end_the_participants_part(paid, held, code):
    person = paid(battles_per_participant=None).person(1)
    person.post("battles")
    if held:
        person.call(held)
    for _ in range(6):
        assert person["stage"] == "battles"
        person.call("b" if held else "a", Ending.NOT_HEARD)
    assert person.post("battles").status_code == 409
    assert (person["stage"], person["completion"]["code"]) == ("not_heard", code)


def take_any_step(person, rng, endings):
    """Mostly the step that is due, and else any request that a page can send, at any time."""
    battle = person.post("resume").json()["battle"]
    due = {"question": "answer", "voted": "next", "void": "next"}.get(
        battle["step"], battle["step"]
    )
    action, side = due, battle["side"]
    if rng.random() < 0.3:
        action, side = rng.choice(["call", "answer", "vote", "next"]), rng.choice("ab")
    path = f"battles/{battle['id']}"
    if action == "call":
        person.post(f"{path}/calls/{side}", sdp="v=0", type="offer")
    elif action == "answer":
        person.post(f"{path}/answers/{side}", completed="yes")
    elif action == "vote":
        person.post(f"{path}/vote", choice="a_much")
    elif action == "next":
        person.post("battles")
    else:
        with person.study.database.write() as db:
            _, call = steps.last_attempt(db, db.get_one(Battle, battle["id"]), side)
            steps.end_call(db, call.id, rng.choice(endings), "", 60)


@pytest.mark.slow
@pytest.mark.parametrize(
    "endings", [[*BY_RELOAD, Ending.HUNG_UP], list(Ending)], ids=["reloads", "all endings"]
)
def test_no_walk_draws_again_repeats_a_held_call_or_pays_twice(paid, endings):
    study, rng = paid(battles_per_participant=None, pay={"per_call": 1}), random.Random(3)
    for number in range(3):
        person = study.person(number)
        person.post("battles")
        for _ in range(45):
            take_any_step(person, rng, endings)

    with study.database.read() as db:
        dealt = db.exec(select(Battle).order_by(Battle.number)).all()
        calls = db.exec(select(Attempt, Call).join(Call).order_by(Attempt.number)).all()
        paid_for = set(db.exec(select(Earning.earned_by).where(Earning.is_due)))
    ended = [(attempt, call) for attempt, call in calls if call.ending]
    assert paid_for == {call.id for _, call in ended if CONSEQUENCES[call.ending].paid}
    held, broken = Counter(), Counter()
    for attempt, call in ended:
        side = attempt.battle_id, attempt.side
        assert not held[side], "a held call was repeated"
        held[side] += not CONSEQUENCES[call.ending].retry
        broken[side] += bool(CONSEQUENCES[call.ending].retry) and call.ending not in UNTRIED
    last = {battle.participant_id: battle for battle in dealt}
    followed = [battle for battle in dealt if battle is not last[battle.participant_id]]
    for battle in followed:
        is_voted = battle.closed_at and not battle.void_reason
        assert is_voted or 2 in (broken[battle.id, "a"], broken[battle.id, "b"])
    assert len(followed) >= 3 and any(attempt.number > 2 for attempt, _ in calls)


@pytest.mark.slow
def test_an_agent_that_goes_down_after_its_call_is_still_voted_on(paid):
    study = paid()
    person = study.person(1)
    battle = deal(study, person)
    for side, agent in (("a", battle.agent_a), ("b", battle.agent_b)):
        person.call(side, Ending.AGENT_FAILED)
        set_status(study, agent, "unavailable")
        assert person.post("resume").json()["agents"]["status"] == "ready"
    voted = person.post(f"battles/{battle.id}/vote", choice="both_bad").json()
    assert (voted["battle"]["step"], voted["participant"]["earned"]) == ("voted", "0.70 GBP")


@pytest.mark.slow
def test_a_held_call_counts_and_is_paid_when_the_other_agent_goes_down(paid):
    study = paid()
    person = study.person(1)
    battle = deal(study, person)
    person.call("a", Ending.AGENT_FAILED)
    set_status(study, battle.agent_b, "unavailable")
    assert person.post("resume").json()["battle"]["step"] == "void"
    with study.database.read() as db:
        assert [call.counted for call in call_rows(db)] == [True]
    assert person["earned"] == "0.35 GBP"


@pytest.mark.slow
def test_agents_that_keep_going_down_cost_no_pay_and_no_code(paid):
    study = paid(battles_per_participant=1)
    person, unlucky = study.person(1), study.person(2)
    deal(study, unlucky)
    unlucky.call("a", Ending.NOT_CONNECTED)
    for _ in range(3):
        agent = deal(study, person).agent_a
        set_status(study, agent, "unavailable")
        assert person.post("resume").json()["battle"]["step"] == "void"
        unlucky.post("resume")
        set_status(study, agent, "ready")
    person.battle()
    study.operator.post("/api/study/close")
    assert (person["earned"], person["completion"]["code"]) == ("0.70 GBP", "DONE1")
    assert unlucky["completion"]["code"] == "DONE1"
