"""What a rehearsal's remaining calls may cost."""

import statistics
from collections import Counter
from collections.abc import Sequence

from arena.catalog.settings.prices import Prices, cost_of
from arena.rehearsal.plan import TEXT, Trial
from arena.rehearsal.result import Result

# A guess for two minutes and ten turns, in which a provider bills the whole context at each turn.
_TYPED_CALL = {"minutes": 0.5, "text_input_tokens": 15_000.0, "text_output_tokens": 500.0}
_AGENTS_SPEECH = {"audio_output_tokens": 1_500.0, "spoken_characters": 1_000.0}
_SPOKEN_CALL = {"minutes": 2, "transcribed_minutes": 0.7, "audio_input_tokens": 8_000.0}


def estimate(trials: Sequence[Trial], made: Sequence[Result], caller: Prices) -> float | None:
    """An agent's calls so far replace the guess. None if nothing has a price."""
    to_make = Counter(trial.agent.name for trial in trials)
    known = []
    for agent, trial in {trial.agent.name: trial for trial in trials}.items():
        costs = [r.cost for r in made if r.agent == agent and r.cost is not None and r.is_final]
        each = statistics.mean(costs) if costs else _guess(trial, caller)
        if each is not None:
            known.append(each * to_make[agent])
    return sum(known) if known else None


def _guess(trial: Trial, caller: Prices) -> float | None:
    usage = _TYPED_CALL | _AGENTS_SPEECH | ({} if trial.condition == TEXT else _SPOKEN_CALL)
    usage["billable_minutes"] = usage["minutes"]
    parts = [cost_of(usage, trial.agent.prices), cost_of(_TYPED_CALL, caller)]
    return None if parts == [None, None] else sum(part or 0 for part in parts)
