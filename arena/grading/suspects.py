"""Flags calls in which the participant may have left the card. A flag decides nothing.

It sees neither the agent's name, nor the verdict, nor what the agent took the caller to say.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from arena.catalog.scenario import Fact, Scenario
from arena.values.evidence import Evidence, Schema, leaves, words_of
from arena.values.kinds import NUMERIC_KINDS, Locale, display, stored

EARLY_SECONDS = 20
TIME_TO_ACT_SECONDS = 3

_ASKING_FOR = {
    "name": "name who",
    "phone": "phone number reach",
    "date": "date day when birth",
    "time": "time when",
    "email": "email mail",
    "address": "address where",
    "code": "code number reference id",
    "money": "amount much",
    "quantity": "many",
}
_IN_ANY_LABEL = {"your", "you", "the", "a", "of", "to", "for", "on", "want", "is", "it", "can"}
_REQUEST = re.compile(r"(?i)[^.?!]*(?:\?|\b(?:please|need|tell me|give me)\b[^.?!]*)")


@dataclass(frozen=True)
class Line:
    speaker: Literal["caller", "agent"]
    seconds: float
    text: str


@dataclass(frozen=True)
class Flag:
    kind: Literal["early_hang_up", "fact_never_spoken", "other_value"]
    text: str


def hang_up_flags(seconds: float, caller_stopped: float, agent_stopped: float) -> list[Flag]:
    """For a call that the participant ended. Giving up on a silent agent is no suspect."""
    unanswered = seconds - caller_stopped if caller_stopped > agent_stopped else None
    if unanswered is not None and unanswered < TIME_TO_ACT_SECONDS:
        return [Flag("early_hang_up", "The caller hung up before the agent could answer.")]
    if unanswered is None and seconds < EARLY_SECONDS:
        return [Flag("early_hang_up", f"The caller hung up after only {seconds:.0f} seconds.")]
    return []


def fact_flags(scenario: Scenario, variant: str, lines: Sequence[Line]) -> Iterator[Flag]:
    """The caller's lines must be a transcript of the caller's own channel."""
    said = [line.text for line in lines if line.speaker == "caller"]
    evidence = Evidence(scenario.locale, [*said, " ".join(said)])
    # A question at the very end, which nobody could answer, is left to the flag for hanging up.
    last_heard = max((line.seconds for line in lines if line.speaker == "caller"), default=0)
    asking = " ".join(x.text for x in lines if x.speaker == "agent" and x.seconds < last_heard)
    asked = set(words_of(" ".join(_REQUEST.findall(asking))))
    for fact in _needed_facts(scenario, variant):
        schema, shown = _schema(fact), display(fact.kind, fact.value, scenario.locale)
        if evidence.supported(schema, stored(fact.kind, fact.value, scenario.locale)) is not None:
            continue
        cues = set(words_of(f"{fact.label} {_ASKING_FOR.get(fact.kind, '')}")) - _IN_ANY_LABEL
        unmistakable = fact.kind in ("phone", "email", "date")
        if unmistakable and any(evidence.mentions(schema, text) for text in said):
            yield Flag("other_value", f"{fact.label}: the caller gave another value than {shown}.")
        elif cues & asked:
            yield Flag("fact_never_spoken", f"{fact.label}: asked for, but {shown} was not heard.")


def _needed_facts(scenario: Scenario, variant: str) -> list[Fact]:
    part = scenario.variants[variant]
    assert part.expected
    arguments = [use.arguments for use in (*part.expected.lookups, *part.expected.actions)]
    needed = [words_of(str(value)) for value in leaves(arguments)]
    return [fact for fact in part.card.facts if _spelling(fact, scenario.locale) in needed]


def _spelling(fact: Fact, locale: Locale) -> list[str]:
    return words_of(str(stored(fact.kind, fact.value, locale)))


def _schema(fact: Fact) -> Schema:
    return {"type": "number" if fact.kind in NUMERIC_KINDS else "string", "format": fact.kind}
