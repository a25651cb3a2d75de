import pytest

from arena.base.shipped import SHIPPED
from arena.catalog.settings.review_policy import ReviewPolicy
from arena.catalog.study import read_scenarios
from arena.grading.deviation_flags import Line, fact_flags, hang_up_flags
from arena.grading.proof import card_texts
from arena.grading.rulings import agreement, in_sample, rule

ASK = "Could I have your name and phone number?"


@pytest.mark.parametrize(
    ("agent", "caller", "flags"),
    [
        (ASK, "Maria Lopez, four one five, five five five, oh one three four.", []),
        ("Booked. Goodbye.", "I want a check-up.", []),
        (ASK, "Maria Lopez. I'd rather not give that.", ["fact_never_spoken Your phone"]),
        (ASK, "Jane Doe, 415-555-0134.", ["fact_never_spoken Your name"]),
        ("Go on.", "Reach me on 415-555-0199.", ["other_value Your phone"]),
        ("Go on.", "Is Friday free?", ["other_value Day you want"]),
        ("Go on.", "Thursday at 2 pm? Then I'll take 4:30 pm.", ["other_value Time"]),
        ("Go on.", "Thursday at 2 pm? Then the first one after that.", []),
        ("Go on.", "I need a cleaning.", ["other_value Visit type"]),
        ("Go on.", "Friday. No, sorry, Thursday.", []),
    ],
)
def test_facts(dental, agent, caller, flags):
    found = fact_flags(dental, "thursday", [Line("agent", 0, agent), Line("caller", 5, caller)])
    assert [f"{flag.kind} {flag.text.partition(':')[0]}" for flag in found] == flags


@pytest.mark.parametrize(
    ("seconds", "caller_stopped", "agent_stopped", "flagged"),
    [(12, 6, 11, True), (90, 89, 85, True), (90, 80, 88, False), (18, 6, 3, False)],
)
def test_giving_up_on_a_silent_agent_is_no_early_hang_up(
    seconds, caller_stopped, agent_stopped, flagged
):
    assert bool(hang_up_flags(seconds, caller_stopped, agent_stopped)) == flagged


@pytest.mark.slow
def test_reading_out_the_card_raises_no_flag_and_naming_another_card_does():
    library = read_scenarios(SHIPPED).scenarios
    for scenario in (s for s in library.values() if s.kind == "agentic"):
        for name, variant in scenario.variants.items():
            lines = [Line("caller", 1, text) for text in card_texts(variant.card)]
            assert list(fact_flags(scenario, name, lines)) == [], (scenario.id, name)
    lines = [Line("caller", 1, "Please block the card that ends in 9052.")]
    flags = fact_flags(library["lost_bank_card"], "stolen", lines)
    assert "Missing card ends in" in " ".join(flag.text for flag in flags)


NO, YES = "no_deviation", "deviation"


@pytest.mark.parametrize("automatic", ["success", "failure"])
@pytest.mark.parametrize(
    ("case", "decisions", "verdict", "by", "waits"),
    [
        ({}, [], None, "code", False),
        ({"flagged": True}, [], None, "code", True),
        ({"flagged": True}, [NO], None, "people", False),
        ({"flagged": True}, [YES], YES, "people", False),
        ({"sampled": True}, [YES], YES, "people", True),
        ({"sampled": True}, [YES, NO], None, "code", True),
        ({"sampled": True}, [YES, NO, YES], YES, "people", False),
        ({"proposal": True}, [], None, "code", True),
        (
            {"proposal": True, "policy": ReviewPolicy(model_decisions_count=True)},
            [],
            YES,
            "model",
            True,
        ),
        (
            {"proposal": True, "policy": ReviewPolicy(model_decisions_count=True)},
            [NO],
            None,
            "people",
            False,
        ),
    ],
)
def test_rulings(automatic, case, decisions, verdict, by, waits):
    plain = {"flagged": False, "sampled": False, "proposal": None, "policy": ReviewPolicy()}
    ruling = rule(automatic, dict(zip("xyz", decisions, strict=False)), **plain | case)
    assert (ruling.verdict, ruling.decided_by, ruling.needs_reviewer) == (
        verdict or automatic,
        by,
        waits,
    )


def test_the_sample_has_its_share_and_follows_its_seed():
    one, other = (
        {n for n in range(5000) if in_sample(str(n), ReviewPolicy(seed=s))} for s in (1, 2)
    )
    assert 430 < len(one) < 570 and len(one & other) < 100


def test_agreement():
    pairs = [(NO, NO)] * 7 + [(YES, YES), (YES, NO), (NO, YES)]
    assert agreement(pairs).kappa == pytest.approx((0.8 - 0.68) / 0.32)
    assert agreement([(NO, NO)]).kappa is None
