"""What an agent's turn is doing: asking, refusing, reading back, or saying that it is done."""

import itertools
import re
from dataclasses import dataclass

from arena.agents.dialogue.chat import split_sentences
from arena.values.evidence import words_of

_ACTION = (
    "booked|reserved|confirmed|scheduled|placed|ordered|changed|updated|moved|blocked|started|"
    "processed|paid|requested|submitted|redirected|rebooked|rescheduled|refilled|switched|"
    "completed?|set up|done|made|initiated|added|accepted"
)
_DONE = re.compile(
    rf"(?i)\b(?:all (?:done|set|booked)|went through|was successful|(?:is|are|was|were|been|'s|'re|"
    rf"'ve|have|I|successfully)(?: now| all| just| successfully)? (?:{_ACTION}))\b|^done\b"
)
_NOT_YET = re.compile(r"(?i)\b(not|no|nothing|once|if|before|until|will|would|fully|already)\b|n't")
_TEMPORARY_ERROR = re.compile(
    r"(?i)\b(try (it |that )?again|timed out|was busy|go through|went wrong)\b"
)
_UNKNOWN = re.compile(
    r"(?i)\b(match(es)? no|(\w*not|\w+n't|unable to) (match|find|locate|verify)|no \w+ has\b|"
    r"has no \w+ [A-Z\d]+\d|there is no (booking|order|parcel|account|record)|not found)"
)
_REFUSAL = re.compile(
    r"(?i)\b(unavailable|sold out|out of stock|fully booked|is (full|taken)|already (booked|taken)|"
    r"(not|\w+n't|no longer) (available|free|open|possible|allowed|have)|cannot|can't|"
    r"unfortunately|"
    r"no\b[^.?]*\b(free|available|left|room|open(ings?)?))\b"
)
_REQUEST = re.compile(
    r"(?i)\b(please (provide|give|tell|spell|say|share|confirm|specify|choose|let)|"
    r"(I|we)('ll| will)? (just |also |still )?need|tell me|let me know (your|the|wh))\b|"
    r"^(what|which|who|when|where|how|(can|could|may|would|shall|should|do) (I|you)|is that)\b"
)
_CONSENT = re.compile(
    r"(?i)\b((is|does|do I have) (that|this|everything|it)( all)? "
    r"(right|correct|ok|okay|sound|work|look)|go ahead|(?<!what would you )(like|want) me to|"
    r"(?<!where )(?<!when )(?<!what )(?<!how )"
    r"((shall|should) (I|we)|would you like to (proceed|book|confirm|reserve|continue))|"
    r"(correct|right)\?|confirm (that|if)|work for you|suit you|how about)"
)
_READ_BACK = re.compile(
    r"(?i)\b(please|(can|could) you) confirm(:| (the following|these details|the details))"
)
_INVITATION = re.compile(r"(?i)\b((anything|what|something) else|(how|what) (can|may) I|further)\b")
_REPEAT = re.compile(r"(?i)\b(did(n't| not) (catch|get|hear)|say that again|repeat|pardon)\b")
# In a transcript, the answer itself often follows with only a comma between, or nothing.
_HOLD = re.compile(
    r"(?i)\b(((one|a) (moment|second|minute)|hold on|bear with (me|us))\b|"
    r"(let me (check|look|see)|(I'm|am|just) (checking|looking|searching))\b[^.?!,]*+)"
    r"(,? (please|while|as I|to|I'll|I will)\b[^.?!,]*+)*\W*$"
)
_STOP_WORDS = frozenset(
    words_of(
        "a an the to of on at in for and or by with is are be it its i id im my me you your that "
        "this would like can could please what which want have has do does if as so any there "
        "we will take from s they them then one ill"
    )
)


def stems(text: str) -> set[str]:
    """The words that carry meaning, cut so that "booked" meets "booking"."""
    text = re.sub(r"(?i)\bweekend\b", "Saturday Sunday", text)
    words = words_of(re.sub(r"(?i)\b(e|check|pick)(?:ed)?[- ](?=mail|up\b)", r"\1", text))
    cut = (re.sub(r"(?<=...)(ing|ed|es|s|e|ly)$", "", w) for w in words if w not in _STOP_WORDS)
    return {word[:6] for word in cut}


def asks_to_hold(text: str) -> bool:
    return bool(_HOLD.search(text))


def claims_done(text: str) -> bool:
    return any(
        (claim := _DONE.search(sentence))
        and not sentence.endswith("?")
        and not _NOT_YET.search(sentence[: claim.end()])
        for sentence in split_sentences(text.replace("\u2019", "'"))
    )


@dataclass(frozen=True)
class Turn:
    text: str
    # The questions and requests, with any list that follows them.
    question: str
    statements: str

    @classmethod
    def of(cls, text: str) -> "Turn":
        text = text.replace("\u2019", "'")
        asked: list[str] = []
        told: list[str] = []
        for sentence in split_sentences(text):
            is_request = sentence.endswith("?") or _REQUEST.search(sentence)
            follows = asked and (asked[-1].endswith(":") or len(sentence.split()) < 5)
            if is_request or follows or (asked and re.search(r"\bor\b", sentence)):
                asked.append(sentence)
            else:
                told.append(sentence)
        real = (sentence for sentence in asked if not _INVITATION.search(sentence))
        return cls(text, " ".join(real), " ".join(told))

    @property
    def is_done(self) -> bool:
        # "The table is reserved", in what is only put to the caller, is no claim.
        return claims_done(self.text) and not _READ_BACK.search(self.text)

    @property
    def had_temporary_error(self) -> bool:
        return bool(_TEMPORARY_ERROR.search(self.statements))

    @property
    def found_no_record(self) -> bool:
        return bool(_UNKNOWN.search(self.text))

    @property
    def refusal(self) -> str:
        """The sentences that refuse, without any list of what else there is."""
        sentences = split_sentences(self.statements)
        after_sorry = [b for a, b in itertools.pairwise(sentences) if a == "Sorry."]
        return " ".join(after_sorry or filter(_REFUSAL.search, sentences))

    @property
    def refuses(self) -> bool:
        return bool(self.refusal)

    @property
    def seeks_consent(self) -> bool:
        return bool(_CONSENT.search(self.text) or _READ_BACK.search(self.text))

    @property
    def is_open(self) -> bool:
        return bool(re.search(r"(?i)\b(what|which|provide|how (many|much))\b", self.question))

    @property
    def offers_more(self) -> bool:
        return bool(re.search(r"(?i)\b(like|want|care) (to add|an?|any|some)\b", self.question))

    @property
    def wants_spelling(self) -> bool:
        return bool(re.search(r"(?i)\bspell", self.text))

    @property
    def wants_repeat(self) -> bool:
        return bool(_REPEAT.search(self.text))

    @property
    def choices(self) -> list[str]:
        """The alternatives in "Would you like a window or an aisle seat?"."""
        listing = [s for s in split_sentences(self.question) if re.search(r"\bor\b", s)]
        if not listing or re.search(r"(?i)\byes or (a )?no\b", listing[-1]):
            return []
        text = re.sub(r"(?i)^.*(\b(can be|like|prefer|want|it|either)\b|:)", "", listing[-1])
        return [part.strip(" .?") for part in re.split(r",? or |, ", text) if stems(part)]
