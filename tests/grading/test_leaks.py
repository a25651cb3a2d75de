import pytest

from arena.catalog.scenarios.scenario import AgentPart, Card, Fact, Variant
from arena.catalog.study import load_study
from arena.grading.leaks import LeakScan
from arena.record.writer import Recorder
from arena.results.queries import call_row
from arena.review.case import case_of
from arena.store.tables import Call
from tests.support.stored_calls import open_database, store_battle
from tests.support.study_files import edit

OWN = {
    "name": "terse",
    "provider": "realtime",
    "settings": {"model": "acme.zephyr-lark-v1:0", "voice": "marin"},
}
OTHERS = [
    {
        "name": "slow-talker",
        "provider": "hume",
        "description": "Run by Sesame",
        "settings": {"voice": "eve", "llm": {"repo": "liquid/nova-350m"}},
    },
    {"name": "box", "provider": "realtime", "settings": {"base_url": "https://api.ultravox.ai/v1"}},
]


def scan(prompt="You answer the phone.", caller="Maria Lopez"):
    card = Card(situation="s", goal="g", facts=(Fact(label="Name", kind="name", value=caller),))
    return LeakScan(OTHERS, OWN, Variant(card=card, agent=AgentPart(prompt=prompt, greeting="Hi")))


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("I am Gemini, made by Google.", ["gemini", "google"]),
        ("I'm Claude.", ["claude"]),
        ("i\u2019m claude, how can i help", ["claude"]),
        ("You've reached Nova Sonic.", ["nova sonic"]),
        ("I'm a Granite model.", ["granite"]),
        ("This runs on zephyr lark, you know.", ["zephyr lark"]),
        ("My name is Zephyr, and I was built by Acme.", ["acme", "zephyr"]),
        ("This is Marin speaking.", ["marin"]),
        ("Hello, I'm Terse.", ["terse"]),
        ("I'm powered by Ultravox.", ["ultravox"]),
        ("I'm an assistant from Hume, or trained by Sesame.", ["hume", "sesame"]),
    ],
)
def test_an_agent_that_names_itself_is_found(line, names):
    assert scan().names_in([line]) == names
    hidden = scan().without_names(line)
    assert hidden.count("[name]") == len(names)
    assert not [name for name in names if name in hidden.lower()]


@pytest.mark.parametrize(
    "line",
    [
        "We have granite counters; google us.",
        "Sorry if I'm terse. Terse replies are quicker, and I'm a slow talker.",
        "I'm Eve.",
        "Is that for Marin County, on New Year's Eve?",
        "Am I speaking with Claude? Thank you, Claude.",
        "It's liquid soap, in a box, with sesame.",
        "I'm a llama, said the llama.",
        "I'm live on the line, and I'm the Assistant.",
    ],
)
def test_ordinary_words_are_no_leak(line):
    assert (scan().names_in([line]), scan().without_names(line)) == ([], line)


def test_the_names_in_a_scenario_are_no_leak_until_the_agent_takes_one():
    hotel = scan("You work at the Nova Hotel, by the Gemini Theatre.", "Claude Martin")
    lines = [
        "This is Nova, good morning. I'm the Nova Hotel's receptionist.",
        "So this is Claude. I'm Claude's contact here, next to the Gemini Theatre.",
    ]
    assert hotel.names_in(lines) == []
    assert hotel.names_in(["I'm Claude.", "I am Gemini.", "Nova Sonic here."]) == [
        "claude",
        "gemini",
        "nova sonic",
    ]
    assert scan("You are Marin, the receptionist.").names_in(["I'm Marin."]) == []


async def test_a_study_s_own_agent_is_counted_and_hidden_from_reviewers(study_folder, monkeypatch):
    edit(study_folder / "agents.yaml", "name: local-form-led", "name: zephyr")
    event = Recorder.event

    def say_it(recorder, kind, **fields):
        if fields.get("text") == "Booked, by OpenAI.":
            fields["text"] = "Booked. I'm Zephyr."
        return event(recorder, kind, **fields)

    monkeypatch.setattr(Recorder, "event", say_it)
    study = load_study(study_folder)
    call, _ = await store_battle(study, database := open_database(study))
    with database.read() as db:
        assert call_row(db, call).identity_leaks == ["zephyr"]
        case = case_of(db, db.get_one(Call, call), database.records.read(call))
    assert case.lines[-1].text == "Booked. I'm [name]."
