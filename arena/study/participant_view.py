"""All that a participant's browser is told. Until the vote, nothing here depends on the agents."""

import random
from typing import Any

from sqlmodel import Session, func, select

from arena.catalog.scenario import Scenario
from arena.catalog.study import Study
from arena.store.annotations import standing
from arena.store.snapshots import scenario_of
from arena.store.tables import Battle, Participant, Snapshot, Vote
from arena.study import battles, limits
from arena.study.roster import read_roster
from arena.values.kinds import display

_MESSAGES = {
    "ready": "",
    "preparing": "The agents are getting ready.",
    "unavailable": "The agents could not be started, or have stopped. If you run this arena, "
    "its terminal and the operator's page say why, and what to do.",
}
_FAILURES = {
    "no_action": "It left something undone.",
    "wrong_argument": "It got this wrong: {fields}.",
    "refused_call": "Its attempt was refused, and it did not put that right.",
    "extra_action": "It did something that was not asked for.",
    "wrong_order": "It did things in the wrong order.",
    "forbidden_action": "It did something that it must not do.",
}


def state(db: Session, study: Study, participant_id: str | None) -> dict[str, Any]:
    roster = read_roster(db)
    battle = battles.latest_battle(db, participant_id) if participant_id else None
    status = roster.overall(study)
    if battle and not battle.closed_at and status == "unavailable":
        status = "ready"  # Starting the next call shows whether this battle can go on.
    agents = {"status": status, "message": _MESSAGES[status]}
    if (battle is None or battle.closed_at) and limits.cap_is_reached(db, study):
        agents = {"status": "unavailable", "message": "This study is not taking new battles."}
    view: dict[str, Any] = {
        "agents": agents | {"done_bytes": roster.done_bytes, "total_bytes": roster.total_bytes},
        "participant": None,
        "battle": None,
    }
    if participant_id:
        votes = select(func.count()).select_from(Vote).join(Battle)
        view["participant"] = {
            "microphone_checked": db.get_one(Participant, participant_id).microphone_checked,
            "votes": db.exec(votes.where(Battle.participant_id == participant_id)).one(),
        }
        view["battle"] = battle and _battle(db, study, battle)
    return view


def _battle(db: Session, study: Study, battle: Battle) -> dict[str, Any]:
    step = battles.step_of(db, battle)
    scenario = scenario_of(db, battle.scenario)
    attempts = {side: battles.last_attempt(db, battle, side) for side in battles.SIDES}
    reveal = step.name == "voted" and study.settings.reveal_agents
    return {
        "id": battle.id,
        "step": step.name,
        "side": step.side,
        "retry": step.retry,
        "time_limit_seconds": study.settings.time_limit_seconds,
        "card": card_view(scenario, battle.variant),
        "question": _question(battle, scenario) if step.name == "question" else None,
        "answers": {side: last and last[0].believed_completed for side, last in attempts.items()},
        "reveal": _reveal(db, battle, scenario) if reveal else None,
    }


def _question(battle: Battle, scenario: Scenario) -> dict[str, Any] | None:
    if (question := scenario.variants[battle.variant].question) is None:
        return None
    # Sorted first, or the order would tell anyone who knows the battle's id which one is right.
    choices = sorted(question.choices)
    random.Random(battle.id).shuffle(choices)
    return {"text": question.text, "choices": [*choices, battles.NOT_TOLD]}


def card_view(scenario: Scenario, variant: str) -> dict[str, Any]:
    card, locale = scenario.variants[variant].card, scenario.locale
    return {
        "title": scenario.title,
        "situation": card.situation,
        "goal": card.goal,
        "today": display("date", scenario.today.isoformat(), locale),
        "facts": [{"label": f.label, "text": display(f.kind, f.value, locale)} for f in card.facts],
        "fallbacks": card.fallbacks,
    }


def _reveal(db: Session, battle: Battle, scenario: Scenario) -> dict[str, Any]:
    reveal: dict[str, Any] = {"choice": db.get_one(Vote, battle.id).choice}
    no_verdict = {"verdict": "pending" if scenario.kind == "agentic" else None, "failures": ()}
    for side in battles.SIDES:
        last = battles.last_attempt(db, battle, side)
        assert last
        call = last[1]
        agent = db.get_one(Snapshot, call.agent)
        verdict = standing(db, "verdict", [call.id]).get(call.id, no_verdict)
        reveal[side] = {"agent": agent.name, "description": agent.content["description"]}
        reasons = [_in_plain_words(failure) for failure in verdict["failures"]]
        reveal[side] |= {"verdict": verdict["verdict"], "reasons": reasons}
    return reveal


def _in_plain_words(failure: dict[str, Any]) -> str:
    """Names what went wrong, and never what was expected."""
    fields = ", ".join(difference["field"] for difference in failure["differences"])
    return _FAILURES[failure["kind"]].format(fields=fields.replace("_", " "))
