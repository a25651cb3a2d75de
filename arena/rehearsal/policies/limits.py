"""The most that a card lets the caller pay, and whether an agent's price is past it."""

import re
from dataclasses import dataclass

from arena.catalog.scenarios.scenario import Card
from arena.rehearsal.policies.offers import clauses_of
from arena.values.evidence import Evidence
from arena.values.kinds import normalise

# How the card words a limit, and how an agent words the sum that it applies to.
_SUMS = {
    r"\bnight": r"night|\brate\b",
    r"\bextra\b": r"extra|more|difference|additional",
    r"\banything\b": r"\bfee\b|\bcosts?\b|charge",
    "": r"total|in all|altogether|comes to",
}


@dataclass(frozen=True)
class Limit:
    amount: float
    about: str

    def quoted(self, text: str, reader: Evidence) -> float | None:
        sums = (
            amount
            for clause in clauses_of(text)
            if re.search(self.about, clause, re.IGNORECASE)
            for amount in reader.mentions({"type": "number"}, _COUNTS.sub("", clause))
        )
        return next(sums, 0 if re.search(r"(?i)\b(is free|no (fee|charge))\b", text) else None)


_COUNTS = re.compile(r"(?i)\b(for|of) \w+ (?!dollar)|\bnights \d+|\w+ nights\b")


def limit_on(card: Card, reader: Evidence) -> Limit | None:
    worded = [
        (float(normalise("money", fact.value, reader.locale)), fact.label)
        for fact in card.facts
        if fact.kind == "money" and re.search(r"(?i)most|limit|budget|max", fact.label)
    ]
    for text in (card.goal, *card.fallbacks):
        if found := re.search(r"(?i)costs (?:at most \$?(\d+)[^.]*|anything)", text):
            worded.append((float(found[1] or 0), found[0]))
    for amount, words in worded:
        return Limit(amount, next(said for cue, said in _SUMS.items() if re.search(cue, words)))
    return None
