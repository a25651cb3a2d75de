"""What the simulated caller says. It reads the agent's words, and answers what it was asked."""

import re
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Fact:
    asked: str  # Patterns: a question about it, and a right read-back of it.
    right: str
    answer: str


@dataclass(frozen=True)
class Task:
    openings: tuple[str, ...]
    facts: dict[str, Fact]
    fallback: tuple[str, Fact]
    ask_for_options: str


TASKS = {
    "new_patient_dental": Task(
        openings=(
            "Hi, I'd like to book a new patient checkup.",
            "Hello, I'm new in town and I need an appointment on Thursday, March 11th, at 2 PM.",
            "Hi, my name is Maria Lopez. Can I get a new patient checkup this Thursday at 2 PM?",
            "Good morning. I want to make an appointment with the dentist.",
            "Hello, could I book a checkup for Thursday? I'm a new patient.",
        ),
        facts={
            "name": Fact("name", "maria lopez", "My name is Maria Lopez."),
            "phone": Fact("phone", "4 1 5, 5 5 5, 0 1 3 4", "It's 4 1 5, 5 5 5, 0 1 3 4."),
            "date": Fact(r"\b(date|day|when)\b", "march 11", "Thursday, March 11th."),
            "time": Fact(r"\b(time|when)\b", r"\b2(:00)? p", "At 2 PM, please."),
            "visit": Fact("type|kind", "new patient", "A new patient checkup."),
        },
        fallback=("time", Fact(r"\b(time|when)\b", "3:30", "I'll take 3:30 PM, please.")),
        ask_for_options="What times are open that day?",
    ),
    "boat_hire": Task(
        openings=(
            "Hi, I'd like to reserve a sailboat.",
            "Hello, I need a sailboat for three people on Saturday, June 12th.",
            "Hi, my name is Daniel Foster. Can I hire a sailboat on June 12th?",
            "Good morning. I want to rent a boat for a day.",
            "Hello, could I book a sailboat for June 12th? There are three of us.",
        ),
        facts={
            "name": Fact("name", "daniel foster", "My name is Daniel Foster."),
            "date": Fact(r"\b(date|day|when)\b", "june 12", "Saturday, June 12th."),
            "boat": Fact("which boat|kind|type", "sailboat", "A sailboat, please."),
            "people": Fact("people|how many", r"\b(3|three)\b", "Three people."),
        },
        fallback=("boat", Fact("which boat|kind|type", "canoe", "I'll take a canoe, please.")),
        ask_for_options="Which boats are free that day?",
    ),
}


@dataclass
class Caller:
    task: Task
    facts: dict[str, Fact] = field(init=False)
    refused: bool = False

    def __post_init__(self) -> None:
        self.facts = dict(self.task.facts)

    def reply(self, words: str) -> str | None:
        """None once the agent says that it is done, which the caller believes."""
        words = words.lower()
        name, fallback = self.task.fallback
        if re.search(r"\b(is|been|are|successfully) (booked|reserved|confirmed|scheduled)", words):
            return None
        if re.search("not available|is free on|not free|unavailable", words):
            self.refused = True
            if not re.search(fallback.right, words):
                return self.task.ask_for_options
        if re.search(r"confirm|is that right|(^|[.?] )(would you like (me )?to|shall i)", words):
            wrong = [fact for fact in self.facts.values() if not re.search(fact.right, words)]
            is_whole = "is that right" in words
            return f"No. {wrong[0].answer}" if wrong and is_whole else "Yes, that's right."
        if self.refused and re.search(fallback.right, words):
            self.facts[name] = fallback
            return fallback.answer
        requests = " ".join(re.findall(r"[^.?]*(?:\?|\b(?:please|need)\b[^.?]*)", words))
        answers = [fact.answer for fact in self.facts.values() if re.search(fact.asked, requests)]
        if answers:
            return " ".join(answers)
        return (
            self.task.openings[0]
            if re.search("how can|how may|what can", words)
            else "Yes, please."
        )
