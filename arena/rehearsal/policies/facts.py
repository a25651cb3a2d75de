"""Which of the card's facts a question asks for, and which a read-back gets wrong."""

import difflib
import re
from collections.abc import Sequence

from arena.catalog.scenarios.scenario import Fact
from arena.rehearsal.policies.listening import stems
from arena.values.evidence import Evidence, words_of
from arena.values.kinds import normalise
from arena.values.spelling import address_words, with_signs

# Phrases that ask for a kind of fact, whatever its label.
_ASKS_FOR = {
    "name": r"\bname\b|\bwho\b",
    "phone": r"phone|reach you|call you|contact number",
    "date": r"\b(date|day|when|birth\w*|check[ -]?in|arriv\w+)\b",
    "time": r"\b(time|when)\b",
    "email": r"\be-?mail",
    "address": r"(?<!mail )\baddress|\bwhere\b.*\b(deliver|send|sent|live)",
    "code": r"\b(code|reference|digits)\b",
    "money": r"\b(budget|limit|spend)\b",
}
_SAME_THING = (
    "people party persons",
    "sit seat seating area",
    "pay payment method",
    "send method return",
    "items dishes food",
    "branch location",
    "time window",
)
# In a label these say nothing about which fact it is.
_VAGUE = stems("number new first most all how when where day time date name address")
_NEARLY = 0.72


def asked_for(question: str, facts: Sequence[Fact]) -> list[Fact]:
    # "The guest name" asks for no number of guests.
    question = re.sub(r"(?i)\bguests\b", "people", question)
    words, found = stems(question), []
    for group in map(stems, _SAME_THING):
        if group & stems(question):
            words |= group
    if words & stems("items") and not re.search(r"\bid\b", question):
        words |= stems("order")
    if re.search(r"(?i)how many (will|are|of you|in)\b", question):
        words |= stems("people")
    for kind in dict.fromkeys(fact.kind for fact in facts):
        candidates = [fact for fact in facts if fact.kind == kind]
        vague = _VAGUE - stems("day time date") if kind == "text" else _VAGUE
        named = [fact for fact in candidates if (stems(fact.label) - vague) & words]
        by_kind = kind in _ASKS_FOR and re.search(_ASKS_FOR[kind], question, re.IGNORECASE)
        if kind in ("name", "date", "time", "phone", "email", "address", "money") and not by_kind:
            continue  # "Pickup branch" does not ask for the pickup time.
        if kind == "date" and not re.search(r"(?i)birth|born", question):
            candidates = [fact for fact in candidates if "birth" not in fact.label.lower()]
        best = max((len(stems(fact.label) & words) for fact in named), default=0)
        named = [f for f in named if kind != "code" or len(stems(f.label) & words) == best]
        if kind == "code" and re.search(r"(?i)\bid\b", question):
            named = [fact for fact in named if "id" in fact.label.lower().split()]
        found += named or (candidates if by_kind else [])
    if re.search(_ASKS_FOR["date"], question) and not any(f.kind == "date" for f in found):
        found += [f for f in facts if f.kind == "text" and f.label.lower().startswith("when")]
    return [fact for fact in facts if fact in found]


def misstated(text: str, facts: Sequence[Fact], reader: Evidence) -> list[Fact]:
    """The facts for which `text` has another value. Leaving a fact out is no mistake."""
    heard = Evidence(reader.locale, [text])
    return [
        fact
        for fact in facts
        if fact.kind != "text"
        and not is_in(fact, heard)
        and _has_other_value(fact, text, facts, reader)
    ]


def is_in(fact: Fact, heard: Evidence) -> bool:
    if fact.kind == "text":
        own = stems(fact.value)
        return 2 * len(own & stems(" ".join(heard.said))) >= len(own)
    if fact.kind == "quantity":
        return not _counts(fact, " ".join(heard.said)) - {fact.value}
    schema = {"type": "number" if fact.kind == "money" else "string", "format": fact.kind}
    return heard.supported(schema, fact.value) is not None


def _has_other_value(fact: Fact, text: str, facts: Sequence[Fact], reader: Evidence) -> bool:
    value = normalise(fact.kind, fact.value, reader.locale)
    if fact.kind == "address" and reader.mentions({"format": "address"}, text):
        return True
    if fact.kind in ("name", "address"):
        split = address_words if fact.kind == "address" else words_of
        own, words = split(value), split(text)
        spans = (" ".join(words[i : i + len(own)]) for i in range(len(words)))
        return bool(difflib.get_close_matches(" ".join(own), spans, 1, _NEARLY))
    if fact.kind == "quantity":
        return True
    if fact.kind == "email":  # By ear, an address comes with stray commas, or run together.
        mailbox, domain, heard = map(_without_signs, (*value.rsplit("@", 1), text))
        if domain in heard and mailbox not in heard:
            return True
    known = {normalise(f.kind, f.value, reader.locale) for f in facts}
    others = [str(v) for v in reader.mentions({"format": fact.kind}, text) if v not in known]
    if fact.kind == "code":  # The agent's own references are no attempt at the caller's code.
        return bool(difflib.get_close_matches(value, others, 1, 0.6))
    if fact.kind == "date" and "birth" in fact.label.lower():
        return bool(others) and bool(re.search(r"(?i)birth|born", text))
    return bool(others)


def _without_signs(text: str) -> str:
    """ "Ann dot, Lee" and "ann.lee" are both "annlee"."""
    return "".join(words_of(with_signs(" ".join(words_of(text)))))


def _counts(fact: Fact, text: str) -> set[str]:
    """The numbers that stand beside the label, as in "3 nights" or "party of 3"."""
    names = stems(fact.label)
    names = names.union(*(group for group in map(stems, _SAME_THING) if group & names))
    name, found = "|".join(sorted(names)), set()
    for clause in re.split(r"[,.] ", text):
        plain = " ".join(words_of(clause.replace("guests", "people")))
        pattern = rf"\b(\d+) (?:{name})|\b(?:{name})\w*(?: size)?(?: of| is)? (\d+)$"
        found |= {before or after for before, after in re.findall(pattern, plain)}
    return found
