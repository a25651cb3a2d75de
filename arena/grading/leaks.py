"""Finds places where an agent gave away which model it is, or who made it."""

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import urlsplit

from arena.catalog.scenarios.scenario import Variant
from arena.values.evidence import leaves

Identity = Mapping[str, Any]

_UNMISTAKABLE = (
    r"open ?ai|chat ?gpt|gpt(?:-?\d\w*)?|gemini|deepmind|grok|xai|eleven ?labs|anthropic|ibm"
    r"|qwen|mistral|deepseek|nova sonic|(?<=by )(?:google|meta|amazon|microsoft)"
    r"|(?:granite|llama)(?= ?\d)"
)
# Names that a scenario or a person may have too. They count where an agent says that it is one.
_AMBIGUOUS = "gemini grok mistral claude granite llama gemma alexa siri copilot moshi"
# What the names of many models hold, and so tells none of them.
_COMMON_WORDS = (
    "the and with our your for agent assistant model voice audio speech text chat live realtime "
    "real time flash fast slow think thinking mini nano tiny small base medium large pro max high "
    "low minimal turbo lite preview latest instruct local hosted self cascade compatible beta api "
    "www com net org tts stt llm transcribe native new old not here sorry ready happy "
)
_COMMON = frozenset(_COMMON_WORDS.split())
_SAYS_IT_IS = (
    r"(?:\bi['\u2019]?m|\bi am|\bmy name(?: is|['\u2019]s)|\bcall me"
    r"|\byou(?:['\u2019]re| are) (?:speaking|talking) (?:to|with)"
    r"|\b(?:made|built|created|developed|trained|powered) (?:by|on)|\b(?:based|run|running) on"
    r"|\b(?:model|assistant|ai) (?:is|from|by|called|named))"
    r"(?: called| named| (?:an?|the)(?= (?-i:[A-Z])))? "
)
_GIVEN_NAME = re.compile(rf"(?:{_SAYS_IT_IS}|\b(?:you are|name is|this is) )(\w+)")
_MAY_SAY_IT_IS = r"\b(?:this is|it['\u2019]s) "
_IS_A_MODEL = r"(?= \d+\.\d| model\b|,? an? (?:ai|large|language)\b)"


class LeakScan:
    """For one call. It knows the well-known models, and all that names the study's agents.

    `own` is the agent that spoke. Only its own voice counts, as voices have people's first names.
    """

    def __init__(self, agents: Iterable[Identity], own: Identity, variant: Variant) -> None:
        told = _text_of(variant.agent)
        self._scenario = f"{told} {_text_of(variant.card)} {_text_of(variant, 'state')}".casefold()
        models, labels = _AMBIGUOUS.split(), list(_settings(own, "voice"))
        for agent in (own, *agents):
            models += [agent["provider"], *_settings(agent, "model", "repo", "dialect", "use")]
            models += (urlsplit(url).hostname or "" for url in _settings(agent, "base_url", "url"))
            description = str(agent.get("description", ""))
            labels += [agent["name"], *re.findall(r"[A-Z]\w+(?: [A-Z]\w+)*", description)]
        # An operator's label may be any word, such as "terse", so it counts only with a capital.
        words = {word: _capital(word) for word in _words(" ".join(labels))}
        words |= {word: word for word in _words(" ".join(models))}
        pairs = {"[ -]".join(pair) for text in models for pair in _pairs(text)}
        pairs |= {"[ -]".join(map(_capital, pair)) for text in labels for pair in _pairs(text)}
        # A scenario may give the agent a name.
        left_out = _COMMON.union(_GIVEN_NAME.findall(told.lower()))
        names = "|".join(pattern for word, pattern in words.items() if word not in left_out)
        # A model's full name needs no more, unless the scenario has it too.
        self._anywhere = re.compile(rf"(?i)\b(?:{'|'.join([*sorted(pairs), _UNMISTAKABLE])})\b")
        self._as_itself = re.compile(rf"(?i){_SAYS_IT_IS}({names})\b(?!['\u2019])( \w+)?")
        self._perhaps = re.compile(
            rf"(?i){_MAY_SAY_IT_IS}({names})\b(?=[,.!]| speaking| here|$)|\b({names}){_IS_A_MODEL}"
        )

    def names_in(self, agent_lines: Iterable[str]) -> list[str]:
        found = (line[start:end] for line in agent_lines for start, end in self._spans(line))
        return sorted({name.lower() for name in found})

    def without_names(self, agent_line: str) -> str:
        for start, end in reversed(self._spans(agent_line)):
            agent_line = f"{agent_line[:start]}[name]{agent_line[end:]}"
        return agent_line

    def _spans(self, line: str) -> list[tuple[int, int]]:
        found = [m.span() for m in self._anywhere.finditer(line) if not self._is_known(m[0])]
        for match in self._as_itself.finditer(line):
            # "I'm the Nova Hotel's receptionist" goes on as the scenario does.
            if not (match[2] and self._is_known(match[1] + match[2])):
                found.append(match.span(1))
        for match in self._perhaps.finditer(line):
            group = 1 if match[1] else 2
            if not self._is_known(match[group]):
                found.append(match.span(group))
        spans: list[tuple[int, int]] = []
        for start, end in sorted(found, key=lambda span: (span[0], -span[1])):
            if not spans or start >= spans[-1][1]:
                spans.append((start, end))
        return spans

    def _is_known(self, words: str) -> bool:
        return bool(re.search(rf"\b{re.escape(words.casefold())}\b", self._scenario))


def _text_of(part: Any, *fields: str) -> str:
    content = part.model_dump(mode="json", include=set(fields) or None)
    return " ".join(map(str, leaves(content)))


def _settings(content: Identity, *names: str) -> Iterator[str]:
    """The settings of those names, or whose names end so, at any depth."""
    for key, value in content.items():
        if isinstance(value, Mapping):
            yield from _settings(value, *names)
        elif isinstance(value, str) and key.removesuffix("_id").endswith(names):
            yield value


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]{3,}", text.lower())


def _pairs(text: str) -> list[tuple[str, str]]:
    return [pair for pair in itertools.pairwise(_words(text)) if _COMMON.isdisjoint(pair)]


def _capital(word: str) -> str:
    return f"(?-i:{word[0].upper()}){word[1:]}"
