import numpy as np
import pytest
import soxr

from arena.acoustics.measure import measure, measure_blocks
from arena.acoustics.results import Measurements
from tests.support import recordings as made
from tests.support.recordings import RATE, babble

GAPS = [0.15, 0.6, 2.4]


def call_of(seconds, caller, agent, **options):
    """Each side is a list of (start, end)."""
    sides = [
        [(start, babble(end - start, hertz)) for start, end in side]
        for side, hertz in ((caller, 110), (agent, 200))
    ]
    return measure(made.place(seconds, *sides), RATE, **options)


def times(events):
    return [(round(event.start, 1), round(event.end, 1)) for event in events]


def latencies(call):
    return [response.milliseconds / 1000 for response in call.responses]


@pytest.fixture(scope="module")
def dialogue():
    questions, answers = ([babble(s, hertz) for s in (1.2, 0.9, 1.5)] for hertz in (110, 200))
    return made.dialogue(questions, answers[::-1], GAPS)


CHANGES = {
    "clean": lambda audio: audio,
    "integers": lambda audio: (audio * 32767).astype(np.int16),
    "one quiet and one overdriven": lambda audio: np.clip(audio * (0.01, 20), -1, 1),
    "offset": lambda audio: audio + 0.1,
    "opus": made.through_opus,
    "gate": lambda audio: made.gated(made.in_noise(audio, "pink", 35)),
    "echo": lambda audio: made.with_echo(audio, -15, 0.25),
    "crosstalk": lambda audio: audio + 0.1 * audio[:, ::-1],
    "white": lambda audio: made.in_noise(audio, "white", 20),
    "brown": lambda audio: made.in_noise(audio, "brown", 15),
    "hum": lambda audio: made.in_noise(audio, "hum", 25),
}


@pytest.mark.parametrize("change", CHANGES)
def test_latencies_are_the_gaps(dialogue, change):
    call = measure(CHANGES[change](dialogue), RATE)
    assert latencies(call) == pytest.approx(GAPS, abs=0.04)
    assert call.interruptions == call.cut_ins == call.unanswered == ()
    assert (call.caller.leak_db is not None) == (change in ("echo", "crosstalk"))


@pytest.mark.parametrize("rate", [8000, 11_025, 44_100, 96_000])
def test_the_sample_rate_changes_nothing(dialogue, rate):
    call = measure(soxr.resample(dialogue, RATE, rate), rate)
    assert latencies(call) == pytest.approx(GAPS, abs=0.02)
    assert call.agent.faults == ()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "part"), [("clean", slice(8)), ("white", slice(8)), ("opus", slice(3))]
)
def test_recorded_speech_is_timed_by_its_words(reference_data, change, part):
    clips, gaps = made.reference_clips(reference_data), np.linspace(0.2, 2, 8)[part]
    audio = made.dialogue(clips[part], (clips[3:] + clips[:3])[part], gaps)
    call = measure(CHANGES[change](audio), RATE)
    errors = np.abs(latencies(call) - gaps)
    assert np.median(errors) < 0.025
    assert errors.max() < 0.06
    assert call.interruptions == call.cut_ins == call.unanswered == call.agent.faults == ()


def test_a_loud_echo_is_no_caller():
    agent = made.place(14, agent=[(1, babble(4, 200)), (7, babble(5, 200))])[:, 1]
    call = measure(np.column_stack([np.roll(agent, RATE // 3) / 2, agent]), RATE)
    assert call.caller.speech == ()
    assert call.caller.leak_db == pytest.approx(-6, abs=1)


def test_the_greeting_is_no_response():
    assert times(call_of(8, [(3, 4)], [(0.5, 2), (4.7, 7)]).responses) == [(4, 4.7)]


@pytest.mark.parametrize("pause", [0.3, 0.9, 2.5])
def test_a_pause_inside_a_sentence_is_not_a_turn(pause):
    call = call_of(9, [(1, 2), (2 + pause, 6)], [(6.5, 8)])
    assert times(call.caller_turns) == [(1, 6)]
    assert times(call.responses) == [(6, 6.5)]
    assert call.unanswered == ()


def test_a_turn_is_unanswered_once_the_caller_has_waited():
    call = call_of(16, [(1, 2), (6, 7), (11, 12)], [(7.5, 10)])
    assert times(call.unanswered) == [(2, 6), (12, 16)]
    assert times(call.responses) == [(7, 7.5)]


def test_hanging_up_leaves_no_unanswered_turn():
    assert call_of(3, [(1, 2)], []).unanswered == ()


def test_a_tool_turn_is_one_whose_wait_holds_a_tool_call():
    call = call_of(11, [(1, 2), (6, 7)], [(4, 5), (7.5, 10)], tool_times=[2.4, 8])
    assert [response.tool_turn for response in call.responses] == [True, False]


def test_an_interruption_lasts_until_the_agent_stops():
    call = call_of(9, [(3, 5)], [(1, 3.4), (5.6, 8)])
    assert times(call.interruptions) == [(3, 3.4)]
    assert call.interruptions[0].yielded
    assert times(call.responses) == [(5, 5.6)]
    assert call.cut_ins == ()


def test_one_word_can_interrupt():
    call = call_of(8, [(3, 3.4)], [(1, 3.6), (4.4, 7)])
    assert times(call.interruptions) == [(3, 3.6)]
    assert times(call.responses) == [(3.4, 4.4)]


def test_an_agent_that_talks_on_neither_yields_nor_responds():
    call = call_of(12, [(2, 3.5), (5, 6.5)], [(1, 2.5), (2.9, 8)])
    assert times(call.interruptions) == [(2, 8)]
    assert not call.interruptions[0].yielded
    assert call.responses == call.cut_ins == call.unanswered == ()


def test_a_backchannel_is_neither_an_interruption_nor_a_turn():
    call = call_of(12, [(2, 2.4), (7, 11)], [(1, 6), (8, 8.4)])
    assert times(call.caller.backchannels) == [(2, 2.4)]
    assert times(call.agent.backchannels) == [(8, 8.4)]
    assert times(call.caller_turns) == [(7, 11)]
    assert call.interruptions == call.cut_ins == call.responses == ()


def test_a_quick_answer_to_one_word_is_a_response():
    assert times(call_of(6, [(3.2, 3.5)], [(1, 3), (3.7, 5)]).responses) == [(3.5, 3.7)]


def test_a_cut_in_has_no_latency():
    call = call_of(7, [(1, 4)], [(3.5, 6)])
    assert times(call.cut_ins) == [(3.5, 4)]
    assert call.responses == call.unanswered == call.interruptions == ()


def test_speaking_into_a_short_pause_is_a_cut_in():
    call = call_of(10, [(1, 3), (3.8, 6)], [(3.6, 4.8), (6.7, 9)])
    assert times(call.cut_ins) == [(3.6, 6)]
    assert times(call.responses) == [(6, 6.7)]
    assert call.interruptions == ()


def test_a_false_start_that_is_cut_off_is_a_cut_in():
    answer = babble(2, 200, syllables_per_second=0.5)
    stopped = answer._replace(samples=answer.samples[RATE // 2 : RATE])
    call = measure(made.place(6, [(1, babble(4))], [(2, stopped)]), RATE)
    assert times(call.cut_ins) == [(2, 5)]


@pytest.mark.parametrize("kind", ["white", "pink", "brown", "hum", "swelling"])
def test_noise_is_not_speech(kind):
    noise = 0.03 * made.noise(kind, 12 * RATE)
    call = measure(np.column_stack([noise, noise[::-1]]), RATE)
    assert call.caller.speech == call.agent.speech == call.agent.faults == ()


@pytest.mark.parametrize("samples", [0, 1, 500, 30_000])
def test_silence_measures_as_nothing(samples):
    call = measure(np.zeros((samples, 2), np.int16), RATE)
    assert call.caller_turns == call.agent.speech == call.agent.faults == ()
    assert call.agent.loudness_lufs is call.agent.pitch_hz is None


def test_blocks_and_json_lose_nothing(dialogue):
    two_chunks = np.concatenate([dialogue, dialogue[: 7 * RATE]])
    call = measure(two_chunks, RATE)
    assert measure_blocks(np.array_split(two_chunks, 37), RATE) == call
    assert Measurements.model_validate_json(call.model_dump_json()) == call


@pytest.mark.parametrize(
    ("audio", "rate", "message"),
    [
        (np.zeros(9), RATE, "shape"),
        (np.zeros((9, 2)), 0, "sample rate"),
        (np.full((9, 2), np.nan), RATE, "finite"),
    ],
)
def test_unusable_audio_is_refused(audio, rate, message):
    with pytest.raises(ValueError, match=message):
        measure(audio, rate)


def test_an_agent_that_talks_through_the_caller_in_a_level_voice_is_no_crosstalk():
    def tones(hertz, level, spans):
        time = np.arange(24 * RATE) / RATE
        is_on = sum((start < time) & (time < end) for start, end in spans)
        return level * np.sin(2 * np.pi * hertz * time) * is_on

    caller = tones(220, 0.07, [(2, 2.65), (4.76, 7.76), (16, 16.87)])
    agent = tones(440, 0.24, [(0, 0.6), (3.45, 7.95), (8.57, 13.07), (17.67, 22.17)])
    call = measure(np.column_stack([caller, agent]).astype(np.float32), RATE)
    assert (call.agent.leak_db, [one.yielded for one in call.interruptions]) == (None, [False])
