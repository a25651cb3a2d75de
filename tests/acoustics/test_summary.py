import json

import pytest

from arena.acoustics.measure import measure
from arena.acoustics.summary import figures, summarise
from tests.support.recordings import RATE, babble, place, plant


@pytest.fixture(scope="module")
def summary():
    """Four turns: a response, a tool turn, a cut-in and an unanswered one."""
    asked, answered = babble(2, 110), babble(2, 200)
    caller = [(1, asked), (6, asked), (13, asked), (18, asked)]
    audio = place(24, caller, [(3.5, answered), (10, answered), (14.5, answered)])
    plant(audio[:, 1], "click", 4, 0.5)
    plant(audio[:, 0], "click", 2, 0.5)
    return json.loads(json.dumps(summarise(measure(audio, RATE, tool_times=[9], agent_words=15))))


def test_rates_on_fewer_than_ten_events_are_hidden(summary):
    few = figures([summary] * 2)
    assert few["cut_in_rate"].text == "too few caller turns (8)"
    assert few["clicks_per_minute"].value is few["latency_p90_ms"].value is None
    assert few["latency_ms"].value == pytest.approx(500, abs=20)
    assert few["tool_latency_ms"].value == pytest.approx(2000, abs=20)


def test_calls_are_pooled(summary):
    many = figures([summary] * 4 + [summary | {"words": None}])
    assert many["cut_in_rate"].text == many["unanswered_rate"].text == "25%"
    assert many["clicks_per_minute"].value == pytest.approx(10, rel=0.02)
    assert many["words_per_minute"].value == pytest.approx(150, rel=0.02)
    assert many["syllables_per_second"].value == pytest.approx(4, rel=0.05)
    assert many["dropouts_per_minute"].value == 0


def test_no_calls_give_no_figures():
    assert {figure.text for figure in figures([]).values()} == {"none"}
