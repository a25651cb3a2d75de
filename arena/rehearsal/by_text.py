"""Makes a rehearsal's calls in text, with the agents in this process."""

from collections.abc import Mapping, Sequence
from typing import Any

from arena.agents.link import DirectLink, failure_from
from arena.agents.protocol import Agent
from arena.call.endings import CONSEQUENCES, Ending
from arena.catalog.scenarios.briefing import brief
from arena.catalog.settings.prices import cost_of
from arena.catalog.study import StudyConfig
from arena.grading.verdict import grade
from arena.rehearsal.caller import Caller
from arena.rehearsal.lines.typed import SETTLE_SECONDS, TypedLine
from arena.rehearsal.plan import Trial
from arena.rehearsal.result import Result
from arena.rehearsal.starvation import CpuWait, is_starved
from arena.tools.backend import Backend


class TextCalls:
    def __init__(self, caller: Caller, patience: float) -> None:
        self._caller, self._patience = caller, patience
        self._agents: dict[str, tuple[Agent[Any], float]] = {}
        self._problems: dict[str, str] = {}

    async def prepare(
        self, study: StudyConfig, trials: Sequence[Trial], environment: Mapping[str, str]
    ) -> None:
        for entry in {trial.agent.name: trial.agent for trial in trials}.values():
            agent = entry.build(environment)
            self._agents[entry.name] = agent, 0 if agent.skip_audio() else SETTLE_SECONDS
            try:
                await agent.prepare(study.tools, lambda *_: None)
            except Exception as error:
                self._problems[entry.name] = failure_from(error, agent.keys).message

    async def make(self, trial: Trial) -> Result:
        result, cpu = Result.of(trial), CpuWait()
        if problem := self._problems.get(trial.agent.name):
            return result.mark_unverifiable(problem)
        agent, settle = self._agents[trial.agent.name]
        link = DirectLink(agent, brief(trial.scenario, trial.variant))
        line = TypedLine(link, Backend(trial.scenario, trial.variant), self._patience, settle)
        try:
            problem = await self._caller.talk(trial, line, result)
        finally:
            await link.close()
        by_caller = Ending.AGENT_SILENT if line.timed_out else Ending.HUNG_UP
        ending, detail = line.ending or (by_caller, "")
        result.ending, result.seconds, result.timeline = ending, line.seconds, line.timeline
        result.add_cost(cost_of({"minutes": line.seconds / 60, **line.usage}, trial.agent.prices))
        result.timed_out, result.cpu_wait = line.timed_out, cpu.share()
        result.starved = is_starved(line.timed_out, result.cpu_wait)
        if problem or CONSEQUENCES[ending].verdict:
            return result.mark_unverifiable(problem or f"{CONSEQUENCES[ending].reason}: {detail}")
        if trial.scenario.kind == "agentic":
            result.verdict = grade(trial.scenario, trial.variant, line.outcomes)
        return result
