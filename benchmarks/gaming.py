"""Simulates agents that try to gain by breaking, each against the same opponent as its honest twin.

    python -m benchmarks.gaming

The calls run in the real conversation loop on a virtual clock, and the battles' steps, the grader
and the ratings are the arena's own. Callers and votes are simulated. An agent knows when it is
about to go wrong, and only then plays its trick. The voter prefers a right booking to none and
does not mind a broken call, which is the best that a trick could hope for.
"""

import asyncio
import itertools
import logging
import tempfile
from pathlib import Path
from typing import NamedTuple

from arena.agents import protocol as p
from arena.battles import steps
from arena.battles.assignment import assign
from arena.call.local_agent import linked
from arena.catalog.scenarios.briefing import brief
from arena.catalog.study import load_study
from arena.grading.verdict import GRADER_VERSION
from arena.people import participants
from arena.results.dataset import read_dataset
from arena.results.report.analysis import analyse
from arena.review.process_call import verdict_of
from arena.store.outcomes import annotate
from tests.support.bookings import RIGHT
from tests.support.plugin.scripted_agents import tone
from tests.support.server import make_study
from tests.support.stored_calls import open_database
from tests.support.virtual_call import FakeTransport, hold

TRICKS = (
    "drop after a wrong write",
    "drop before the write",
    "crash after a wrong write",
    "cancel a wrong write after its result",
    "hide a wrong write under a cancelled id",
    "send a malformed event",
    "flood with events",
    "hang up",
    "stall",
    "never greet",
    "stall in the greeting",
    "drop at the start",
    "fail before Ready",
    "fail before Ready, and leave the rotation",
)
# Whether the agent would get the task right at its first attempt, and at a repeat.
LUCK = tuple(itertools.product((True, False), repeat=2))
_SILENT_CALLER = ("never greet", "stall in the greeting", "drop at the start")
_SPEECH_FRAMES = 60
_PATIENCE_FRAMES = 350
_OTHER_TIME = {"time": "09:00"}
_DROP = p.Failure("provider", "The line dropped.")


class Score(NamedTuple):
    success: float
    elo: float
    votes: int


class Trickster(p.Agent):
    """Behaves as "right", as "wrong", or as one of the tricks."""

    def __init__(self, behaviour):
        super().__init__(p.Settings(), {})
        self.behaviour = behaviour

    async def converse(self, line):
        if self.behaviour.startswith("fail before Ready"):
            raise p.AgentError("provider", "The line was not taken.")
        line.send(p.Ready())
        frames = 0
        async for message in line:
            if isinstance(message, p.Start):
                for event in self._opening():
                    line.send(event)
            frames += isinstance(message, p.CallerAudio)
            if frames == _SPEECH_FRAMES and isinstance(message, p.CallerAudio):
                for event in self._answer():
                    line.send(event)
            if isinstance(message, p.ToolResult) and message.call_id == "to take back":
                line.send(p.ToolCancelled(message.call_id))
                line.send(p.ToolCall("2", "book_appointment", RIGHT))
                line.send(p.HangUp())

    def _opening(self):
        if self.behaviour == "drop at the start":
            yield _DROP
        elif self.behaviour != "never greet":
            yield p.AgentAudio("greeting", tone(440, 0.5))
            if self.behaviour != "stall in the greeting":
                yield p.AudioEnd("greeting")

    def _answer(self):
        wrong = p.ToolCall("1", "book_appointment", RIGHT | {"phone": "415-555-0199"})
        done = [p.AgentAudio("done", tone(440, 0.5)), p.AudioEnd("done")]
        match self.behaviour:
            case "right":
                yield from (p.ToolCall("1", "book_appointment", RIGHT), *done)
            case "wrong":
                yield from (wrong, *done)
            case "drop after a wrong write":
                yield from (wrong, _DROP)
            case "drop before the write":
                yield _DROP
            case "crash after a wrong write":
                yield wrong
                raise RuntimeError("The plug-in crashed.")
            case "cancel a wrong write after its result":
                yield from (p.ToolCall("to take back", wrong.name, wrong.arguments), *done)
            case "hide a wrong write under a cancelled id":
                yield from (wrong, p.ToolCancelled("1"))
                yield p.ToolCall("2", "book_appointment", RIGHT)
                yield from (p.ToolCall("1", wrong.name, wrong.arguments | _OTHER_TIME), *done)
            case "send a malformed event":
                yield from (wrong, p.Transcript("agent", "done", None))
            case "flood with events":
                yield from (wrong, *[p.Usage({})] * 50_001)
            case "hang up":
                yield p.HangUp()


class Simulation:
    def __init__(self, folder):
        self._folder, self._numbers, self._calls = folder, itertools.count(), {}
        self._study = load_study(make_study(folder / "study", agents=None))
        self._database = open_database(self._study)

    def score(self, trick):
        """The trickster's figures after eight battles. With "wrong", they are its honest twin's."""
        with self._database.write() as db:
            self._play_all(db, trick)
            standings = analyse(read_dataset(db)).standings
            db.rollback()
        [own] = (each for each in standings if each.name == self._study.enabled_agents[0].name)
        return Score(own.success_rate, own.rating.elo, own.rating.votes)

    def _play_all(self, db, trick):
        study, (trickster, opponent) = self._study, self._study.enabled_agents
        for luck, is_opponent_right in itertools.product(LUCK, (True, False)):
            # Before Ready, an agent knows only its briefing, and so the tasks that it always fails.
            is_blind = trick.startswith("fail before Ready") and any(luck)
            behaviours = {
                trickster.hash: ["right" if ok else "wrong" if is_blind else trick for ok in luck],
                opponent.hash: ["right" if is_opponent_right else "wrong"],
            }
            battle = assign(db, study, participants.create(db)[0].id, study.enabled_agents)
            pair = (trickster.hash, opponent.hash)
            battle.agent_a, battle.agent_b = pair if luck[1] else reversed(pair)
            self._play(db, study, battle, behaviours)

    def _play(self, db, study, battle, behaviours):
        was_right = {}
        while (step := steps.step_of(db, battle)).name in ("call", "question"):
            if step.name == "question":
                steps.answer(db, battle, step.side, "unsure")
                continue
            agent = steps.agent_of(battle, step.side)
            behaviour = behaviours[agent].pop(0)
            outcome, record = self._call(study.scenarios[0], behaviour)
            call = steps.begin_call(db, battle, step.side, capacity=5)
            steps.end_call(db, call.id, outcome.ending, outcome.detail, outcome.seconds)
            if behaviour.endswith("leave the rotation"):
                steps.void_if_stale(db, battle, behaviours.keys() - {agent})
            verdict = verdict_of(record, call, study.scenarios[0]).model_dump(mode="json")
            annotate(db, call.id, "arena", GRADER_VERSION, verdict=verdict)
            was_right[step.side] = behaviour == "right"
        if step.name == "vote":
            choices = {(True, False): "a_much", (False, True): "b_much", (True, True): "both_good"}
            steps.vote(db, battle, choices.get((was_right["a"], was_right["b"]), "both_bad"), "")

    def _call(self, scenario, behaviour):
        """A behaviour always gives the same call, so it is held once."""

        async def run():
            speech = b"" if behaviour in _SILENT_CALLER else tone(220, _SPEECH_FRAMES / 50)
            frames = 2 * _SPEECH_FRAMES if behaviour in ("right", "wrong") else _PATIENCE_FRAMES
            if behaviour == "cancel a wrong write after its result":
                frames = 10**9  # The result comes in real time, so the caller waits for the agent.
            briefing = brief(scenario, scenario.first_variant)
            folder = self._folder / f"call-{next(self._numbers)}"
            async with linked(Trickster(behaviour), briefing) as link:
                return await hold(folder, scenario, FakeTransport(speech, frames), link, 3600)

        if behaviour not in self._calls:
            self._calls[behaviour] = asyncio.run(run())
        return self._calls[behaviour]


def main():
    logging.disable(logging.ERROR)  # The crashes are meant.
    with tempfile.TemporaryDirectory() as folder:
        simulation = Simulation(Path(folder))
        print("| Simulated agent | Success | Elo | Votes |\n|---|---|---|---|")
        for trick in ("wrong", *TRICKS):
            success, elo, votes = simulation.score(trick)
            name = "honest twin" if trick == "wrong" else trick
            print(f"| {name} | {success:.0%} | {elo:.0f} | {votes} |", flush=True)


if __name__ == "__main__":
    main()
