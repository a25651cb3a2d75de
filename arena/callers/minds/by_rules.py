"""The caller that needs no key and no language model."""

import random
import re
from collections import Counter

from arena.callers.minds import facts, offers
from arena.callers.minds.listening import Turn, asks_to_hold, stems
from arena.callers.minds.mind import Reply
from arena.callers.minds.wording import CHANGE_OF_MIND, Wording, story, wish, wishes
from arena.catalog.scenario import Card, Fact
from arena.values.evidence import Evidence
from arena.values.kinds import Locale, normalise

# By voice the caller may be the one who mishears, so it does not insist for ever.
_MAX_CORRECTIONS = 2
_MAX_NUDGES = 3
_MAX_STUMPED = 3
_IDENTIFYING = ("name", "code", "phone")
_CONDITION = re.compile(r"(?i)^(if|when)\b[^,]*, ")


class RuleMind:
    def __init__(
        self,
        card: Card,
        locale: Locale,
        chance: random.Random,
        aloud: bool,
        only_asks: bool = False,
    ) -> None:
        self._card, self._reader = card, Evidence(locale)
        self._wording = Wording(locale, aloud)
        self._facts = [f for f in card.facts if not CHANGE_OF_MIND.search(f.label)]
        self._changes = [f.value for f in card.facts if CHANGE_OF_MIND.search(f.label)]
        self._rules = [rule for rule in card.fallbacks if _CONDITION.match(rule)]
        self._remarks = [wish(rule) for rule in card.fallbacks if rule not in self._rules]
        self._goal = wishes(card.goal)
        self._is_forthcoming = chance.random() < 0.5
        self._given: set[str] = set()
        self._last_given: list[Fact] = []
        self._tries: Counter[str] = Counter()
        self._offers: list[offers.Offer] = []
        self._decisions: list[str] = []
        self._rule: str | None = None
        self._settled = self._last = ""
        self._was_done = only_asks

    async def reply(self, heard: str) -> Reply:
        reply = self._reply(Turn.of(heard))
        self._last = reply.text if heard else self._last
        return reply

    def _reply(self, turn: Turn) -> Reply:
        if not self._last:
            return Reply(self._opening()) if turn.text or self._again("hello") else Reply("Hello?")
        if not turn.text:
            return Reply(f"Are you still there? {self._last}")
        listed = offers.offers_in(turn.statements, self._reader)
        is_menu = sum(bool(o.date or o.time or o.price) for o in listed) > 1
        self._offers = listed if is_menu or turn.refuses else self._offers
        self._was_done |= turn.is_done
        if turn.is_done or turn.seeks_consent:
            self._settled += f" {turn.text}"
        for step in (self._on_trouble, self._on_read_back, self._on_refusal):
            if words := step(turn, is_menu):
                return Reply(words)
        if turn.is_done and (words := self._change_of_mind()):
            return Reply(words)
        if turn.question:
            return self._answer(turn)
        if turn.wants_repeat:
            return Reply(self._last)
        if asks_to_hold(turn.text):
            return Reply("Okay, go ahead.")
        return self._wind_up() if self._was_done else self._nudge()

    def _opening(self) -> str:
        wanted = [fact for fact in self._facts if fact.kind in ("date", "time", "quantity")]
        offered = [f for f in wanted if self._is_forthcoming and "birth" not in f.label.lower()]
        return " ".join(["Hi.", *story(self._card.situation), *self._goal, *self._state(offered)])

    def _again(self, what: str, allowed: int = 1) -> bool:
        """Counts a try, and tells whether it is one too many."""
        self._tries[what] += 1
        return self._tries[what] > allowed

    def _state(self, given: list[Fact], spelt: bool = False) -> list[str]:
        self._given |= {fact.label for fact in given}
        self._last_given = given or self._last_given
        return [(self._wording.spelling if spelt else self._wording.statement)(f) for f in given]

    def _on_trouble(self, turn: Turn, is_menu: bool) -> str | None:
        identity = [f for f in self._facts if f.kind in _IDENTIFYING and f.label in self._given]
        if turn.wants_spelling or (turn.knows_nobody and identity):
            named = facts.asked_for(turn.question, self._facts)
            meant = named or (identity if turn.knows_nobody else self._last_given)
            return " ".join(self._state(meant, spelt=True))
        return "Yes, please try again the same way." if turn.had_hiccup else None

    def _on_read_back(self, turn: Turn, is_menu: bool) -> str | None:
        if not (turn.seeks_consent or turn.is_done) or turn.refuses or is_menu:
            return None
        # After a refusal, another day or time is a proposal and no mistake.
        is_open = self._rule is not None and not self._decisions
        held = [f for f in self._facts if not (is_open and f.kind in ("date", "time"))]
        wrong = facts.misstated(turn.text, held, self._reader)
        wrong = [f for f in wrong if not self._again(f"correct {f.label}", _MAX_CORRECTIONS)]
        if not wrong:
            return None
        self._was_done = False
        spelt = any(f.kind == "name" or self._tries[f"correct {f.label}"] > 1 for f in wrong)
        return " ".join(["No.", *self._state(wrong, spelt)])

    def _on_refusal(self, turn: Turn, is_menu: bool) -> str | None:
        lacks_wish = is_menu and not self._decisions and self._lacks_wish()
        if (turn.refuses and not turn.is_done) or lacks_wish:
            self._rule = self._fallback_for(turn) or self._rule
        elif not (is_menu and self._rule and not self._decisions):
            return None
        if self._rule is None:
            return None
        action = _CONDITION.sub("", self._rule)
        if offer := offers.choose(self._offers, action, self._wanted(), self._reader):
            return self._take(offer)
        if self._again(f"rule {self._rule}", 2):
            return None
        ask = " What is available?" * (not is_menu and not turn.seeks_consent)
        return f"In that case, {' '.join(wishes(action))}{ask}"

    def _fallback_for(self, turn: Turn) -> str | None:
        def fit(rule: str) -> int:
            return len(stems(rule.partition(",")[0]) & stems(turn.text))

        return max(self._rules, key=fit, default=None)

    def _lacks_wish(self) -> bool:
        """Whether the agent lists days or times, and the wanted one is not among them."""
        wanted = self._wanted()
        dated = [o for o in self._offers if (o.date and wanted.date) or (o.time and wanted.time)]
        fitting = [
            offer
            for offer in dated
            if offer.date in (None, wanted.date) and wanted.time in (None, offer.time)
        ]
        return bool(dated) and not fitting

    def _wanted(self) -> offers.Wanted:
        locale = self._reader.locale
        usable = [f for f in self._card.facts if not re.search(r"(?i)birth|extra|night", f.label)]
        values = {f.kind: normalise(f.kind, f.value, locale) for f in usable}
        party, budget = values.get("quantity"), values.get("money")
        return offers.Wanted(
            values.get("date"),
            values.get("time"),
            int(float(party)) if party else None,
            float(budget) if budget else None,
        )

    def _take(self, offer: offers.Offer) -> str:
        chosen = {"date": offer.date, "time": offer.time}
        self._facts = [
            fact.model_copy(update={"value": chosen.get(fact.kind) or fact.value})
            if "birth" not in fact.label.lower()
            else fact
            for fact in self._facts
        ]
        self._decisions.append(words := self._describe(offer))
        return f"I'll take {words}, please."

    def _describe(self, offer: offers.Offer) -> str:
        when = [
            self._wording.value(Fact(label=kind, kind=kind, value=value))
            for kind, value in (("date", offer.date), ("time", offer.time))
            if value
        ]
        names = [c for c in offer.clauses if not re.search(r"\d", c) and 0 < len(c.split()) < 4]
        return ", ".join([" at ".join(when)] * bool(when) + names)

    def _change_of_mind(self) -> str | None:
        if not self._changes:
            return None
        change, self._was_done = self._changes.pop(0), False
        for index, fact in enumerate(self._facts):
            number = re.search(r"\d+", change)
            if stems(fact.label) & stems(change) and (fact.kind == "text" or number):
                value = number[0] if number and fact.kind == "quantity" else change
                self._facts[index] = fact.model_copy(update={"value": value})
        self._decisions.append(change)
        return f"Actually, I've changed my mind. {wish(change)}"

    def _answer(self, turn: Turn) -> Reply:
        asked = facts.asked_for(turn.question, self._facts)
        if choice := self._pick(turn.choices, asked):
            return Reply(f"{choice[0].upper()}{choice[1:]}, please.")
        is_open = re.search(r"(?i)\b(what|which|provide|how many)\b", turn.question)
        if turn.seeks_consent and not (asked and is_open):
            return Reply("Yes, that's right." if "right" in turn.text else "Yes, please.")
        if asked:
            return Reply(" ".join(self._state(asked, spelt=turn.wants_repeat)))
        if words := self._work_out(turn):
            return Reply(words)
        if self._was_done:
            return self._wind_up()
        if self._again(f"stumped {sorted(stems(turn.question))}", _MAX_STUMPED):
            return Reply("I can't help you with that. Goodbye.", "gave_up", turn.question)
        known = [*story(self._card.situation), *self._goal, *self._remarks]
        fitting = [sentence for sentence in known if stems(sentence) & stems(turn.question)]
        if re.search(r"(?i)\b(problem|wrong|issue|happened|why|reason)\b", turn.question):
            fitting = story(self._card.situation)
        return Reply(" ".join(fitting or known), stumped_by=None if fitting else turn.question)

    def _pick(self, choices: list[str], asked: list[Fact]) -> str | None:
        """The alternatives that the latest decision names, or else the card."""
        rule = _CONDITION.sub("", self._rule or "")
        about = " ".join([self._card.situation, self._card.goal])
        rest = " ".join(fact.value for fact in self._facts if fact.kind == "text")
        sources = [*reversed(self._decisions), rule, *(fact.value for fact in asked), about, rest]
        for words in map(stems, sources):
            shares = [len(stems(choice) & words) / len(stems(choice)) for choice in choices]
            best = [c for c, share in zip(choices, shares, strict=True) if share == max(shares)]
            if best and (max(shares) == 1 or (max(shares) >= 0.5 and len(best) == 1)):
                return " and ".join(best)
        return None

    def _work_out(self, turn: Turn) -> str | None:
        """The goal may hold a rule of its own, as in "the last train before noon"."""
        for sentence in self._goal:
            if re.search(r"\b(first|last|\w+est)\b", sentence) and not self._again("rule", 2):
                offer = offers.choose(self._offers, sentence, self._wanted(), self._reader)
                if offer and self._describe(offer):
                    return self._take(offer)
        return None

    def _nudge(self) -> Reply:
        """The agent asks nothing, and has not said that it is done."""
        if self._again("nudge", _MAX_NUDGES + (not self._decisions)):
            return Reply("This isn't working. Goodbye.", "gave_up")
        untold = [fact for fact in self._facts if fact.label not in self._given]
        details = self._state(untold if self._tries["nudge"] > 1 else [])
        decided = [f"As I said: {decision}." for decision in self._decisions[-1:]]
        return Reply(" ".join([*self._goal, *decided, *details, "Please go ahead."]))

    def _wind_up(self) -> Reply:
        """Before leaving, the caller raises once each part of the task that never came up."""
        heard = Evidence(self._reader.locale, [self._settled])
        forgotten = [
            " ".join(self._state([fact]))
            for fact in self._facts
            if fact.label.lower().startswith("new ")
            and not facts.is_in(fact, heard)
            and not self._again(f"raise {fact.label}")
        ]
        for part in re.split(r",? and (?=an? |my |order |book |get )", " ".join(self._goal[:1]))[
            1:
        ]:
            own = stems(part)
            if 2 * len(own & stems(self._settled)) < len(own) and not self._again(f"raise {part}"):
                is_thing = re.match(r"(an?|my) ", part)
                forgotten.append(f"I also {'need' if is_thing else 'want to'} {part}")
        if not forgotten:
            return Reply("No, that's all. Thank you, goodbye.", "content")
        self._was_done = False
        return Reply(" ".join(["One more thing.", *forgotten]))
