import csv

import numpy as np
import pytest
import soundfile
import soxr

from arena.judges.manifest import inspect
from arena.judges.probes.design import DIMENSIONS, design
from arena.judges.protocol import RATE, Clip, Criterion
from arena.judges.providers.acoustic import AcousticJudge
from tests.support.judges import tone


def babble(rate=4, hertz=150, level=0.1, stressed=None):
    """Twelve syllables, with silence around them."""
    syllables = []
    for number in range(12):
        pitch, gain = (1.25, 2) if number == stressed else (1, 1)
        voice = sum(tone(1 / k, k * hertz * pitch, 1 / rate, RATE) for k in range(1, 9))
        syllables.append(level * gain * voice * (0.02 + np.hanning(len(voice)) ** 2))
    samples = np.pad(np.concatenate(syllables), RATE // 2).astype(np.float32)
    return Clip(samples, text="One red fox ran far off and hid, but the dog saw.")


SILENCE = Clip(np.zeros(RATE, np.float32))


@pytest.mark.parametrize(
    ("target", "first", "second", "choice"),
    [
        ("fast", {"rate": 6}, {"rate": 3}, "first"),
        ("slow", {"rate": 6}, {"rate": 3}, "second"),
        ("fast", {"rate": 6}, {"rate": 5.7, "level": 0.02}, "both_good"),
        ("fast", {"rate": 3}, {"rate": 3.2}, "both_bad"),
        ("higher", {"hertz": 150}, {"hertz": 190}, "second"),
        ("lower", {"hertz": 150}, {"hertz": 153, "rate": 5}, "both_good"),
        ("quieter", {"level": 0.05}, {"level": 0.1}, "first"),
        ("emphasis", {"stressed": 2}, {"stressed": 8}, "first"),
        ("emphasis", {"stressed": 6}, {"stressed": 8}, "both_bad"),
        (None, {"rate": 6}, {"rate": 3}, "abstain"),
    ],
)
async def test_it_decides_what_can_be_measured(target, first, second, choice):
    criterion = Criterion("The speaker sounds fast and cheerful.", target, "fox")
    answer = await AcousticJudge().compare(criterion, babble(**first), babble(**second))
    assert answer.choice == choice


@pytest.mark.parametrize("target", ["slow", "lower", "quieter", "emphasis"])
async def test_silence_wins_nothing(target):
    answer = await AcousticJudge().compare(Criterion.of("", target, "fox"), SILENCE, babble())
    assert answer.choice == "abstain"


def test_a_recipe_fixes_its_truth():
    probes = list(design(DIMENSIONS, 100, ["v"], 3))
    for probe in probes:
        target, labels = probe.criterion.target, probe.labels
        a, b = (
            {
                "rate": np.log(take.syllables_a_second or 1) / np.log(1.5),
                "pitch": (take.semitones or 0) / 2,
                "loudness": take.decibels / 4,
                "emphasis": 2 * (take.stressed == probe.criterion.word),
            }[labels.dimension]
            for take in (probe.a, probe.b)
        )
        lead = (b - a) if target in ("slow", "lower", "quieter") else (a - b)
        winner = "model_a" if lead > 1 else "model_b" if lead < -1 else None
        assert labels.truth == winner or (abs(lead) < 0.5 and not labels.truth.startswith("model"))
        assert (probe.a.text == probe.b.text) == (labels.transcript == "same")
        assert probe.a != probe.b
    truths = [probe.labels.truth for probe in probes]
    assert 100 < truths.count("model_a") < 140 and truths.count("both_bad") == 40


@pytest.mark.models
def test_probes_are_spoken_judged_and_audited(arena, tmp_path):
    assert arena("judge", "probes", "--out", "p", "--pairs", "1", "--voice", "kristin")[0] == 0
    status, found, _ = arena(
        "judge", "run", "p/manifest.csv", "--judge", "acoustic", "--out", "out", "--json"
    )
    assert (status, found["audit"]["pairs"], found["audit"]["accuracy"]) == (0, 4, 1)
    with (tmp_path / "p/manifest.csv").open() as file:
        for row in csv.DictReader(file):
            assert 0.05 < np.abs(soundfile.read(tmp_path / "p" / row["audio_a"])[0]).max() < 0.99
    assert "has a manifest.csv already" in arena("judge", "probes", "--out", "p")[2]


def test_what_needs_real_voices_is_not_synthesised(arena):
    status, _, err = arena("judge", "probes", "--out", "p", "--dimension", "age")
    assert status == 2 and "need real recordings" in err


def test_it_takes_any_rate_and_format(arena, tmp_path):
    fast, slow = babble(rate=6).voice, babble(rate=3).voice
    stereo = np.column_stack([soxr.resample(fast, RATE, 44_100)] * 2)
    (tmp_path / "快").mkdir()
    soundfile.write(tmp_path / "快/a.mp3", stereo, 44_100)
    soundfile.write(tmp_path / "b.wav", soxr.resample(slow, RATE, 8000), 8000)
    rows = "pair;audio_a;audio_b;truth;target;criterion\n1;快\\a.mp3;b.wav;model_a;fast\n"
    (tmp_path / "m.csv").write_text(f"{rows}2;b.wav;b.wav;tie;;Sounds old", encoding="utf-8")
    found = arena("judge", "run", "m.csv", "--judge", "acoustic", "--out", "out", "--json")[1]
    assert [found["audit"][key] for key in ("pairs", "accuracy", "abstained")] == [1, 1, 1]


def test_an_mp3_without_a_length_tag_is_heard_whole(tmp_path):
    noise = np.random.default_rng(0).uniform(-0.5, 0.5, RATE)
    samples = np.concatenate([noise, tone(0.2, seconds=5, rate=RATE)])
    soundfile.write(tmp_path / "a.mp3", samples, RATE, bitrate_mode="VARIABLE")
    data = (tmp_path / "a.mp3").read_bytes()
    (tmp_path / "a.mp3").write_bytes(data[data.index(data[:2], 4) :])
    assert soundfile.info(tmp_path / "a.mp3").duration < 5
    clip = inspect(tmp_path / "a.mp3")
    assert clip.seconds == pytest.approx(6, abs=0.15)
    assert clip.samples()[2 * RATE : 5 * RATE].max() == pytest.approx(0.2, abs=0.02)


def test_a_clip_past_the_limit_is_refused(tmp_path):
    soundfile.write(tmp_path / "a.flac", np.zeros(901 * 1000), 1000)
    with pytest.raises(ValueError, match="more than the limit"):
        inspect(tmp_path / "a.flac")
