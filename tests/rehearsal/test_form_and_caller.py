"""The keyless caller and the form talk through whole scenarios, without any language model."""

import random

import pytest

from arena.agents.dialogue.form_led import FormLed
from arena.base.shipped import SHIPPED
from arena.catalog.scenarios.briefing import brief
from arena.catalog.study import find_scenario
from arena.grading.verdict import grade
from arena.rehearsal.policies.by_rules import RulePolicy
from arena.rehearsal.policies.policy import Talk
from tests.support.fake_stages import FakeFloor, FakeModel


class DirectLine:
    def __init__(self, scenario):
        briefing = brief(scenario, scenario.first_variant)
        self.dialogue, self.floor = FormLed(briefing, FakeModel(*["{}"] * 50)), FakeFloor(scenario)
        self.floor.said.append(briefing.greeting)

    async def listen(self, briefly=False):
        heard, self.floor.said = " ".join(self.floor.said), []
        return heard

    async def say(self, text):
        await self.dialogue.respond(text, self.floor)


@pytest.mark.slow
@pytest.mark.parametrize(
    "scenario_id",
    [
        "bill_payment",  # An identity check, a sum to work out, and a failure to try again.
        "contact_update",  # Two writes.
        "hotel_booking",  # A change of mind, by cancelling.
        "prescription_refill",  # An id that the caller only describes.
        "subscription_change",  # Choices that stay as they are.
        "takeout_order",  # A list, and a substitute.
        "train_rebooking",  # A rule in the goal, and a fallback from it.
    ],
)
async def test_they_finish_the_task(scenario_id):
    scenario, talk = find_scenario(SHIPPED, scenario_id), Talk()
    line, card = DirectLine(scenario), scenario.variants[scenario.first_variant].card
    await talk.hold(RulePolicy(card, scenario.locale, random.Random(0), aloud=True), line)
    verdict = grade(scenario, scenario.first_variant, line.floor.outcomes)
    assert (verdict.verdict, talk.stop) == ("success", "content"), talk.turns
