import functools
import io
import struct
from pathlib import Path
from types import SimpleNamespace

import av
import numpy as np
import pytest
import soundfile
import soxr

from arena.acoustics import audio_file
from arena.acoustics.mono_file import read_mono
from tests.support.recordings import RATE, babble, dialogue

AUDIO = dialogue([babble(1.5), babble(1)], [babble(1.2, 200), babble(1, 200)], [0.4, 1.2])
FORMATS = [
    ("wav", "PCM_16", 44_100),
    ("wav", "FLOAT", 96_000),
    ("wav", "ULAW", 8000),
    ("flac", "PCM_24", 48_000),
    ("mp3", "MPEG_LAYER_III", 22_050),
    ("ogg", "VORBIS", 16_000),
    ("ogg", "OPUS", 24_000),
]


def encode(audio, ending, subtype, rate):
    file = io.BytesIO()
    soundfile.write(file, soxr.resample(audio, RATE, rate), rate, subtype, format=ending)
    return file.getvalue()


encoded_call = functools.cache(functools.partial(encode, AUDIO))


def save(ending="wav", subtype=None, rate=RATE, audio=None):
    path, kind = Path(f"call é.{ending}"), (ending, subtype, rate)
    path.write_bytes(encoded_call(*kind) if audio is None else encode(audio, *kind))
    return path


def refusal(arena, path):
    status, out, err = arena("measure", str(path))
    assert (status, out) == (2, "")
    assert str(path) in err
    return err


@pytest.mark.slow
@pytest.mark.parametrize("kind", FORMATS, ids=str)
def test_every_format_gives_the_same_latencies(arena, kind):
    status, result, _ = arena("measure", str(save(*kind)), "--json")
    assert status == 0
    assert result["response_latencies_ms"] == pytest.approx([400, 1200], abs=25)
    assert result["measurements"]["agent"]["faults"] == result["warnings"] == []
    assert result["figures"]["cut_in_rate"]["value"] is None


@pytest.mark.parametrize("kind", FORMATS[2:], ids=str)
def test_a_truncated_file_is_refused(arena, kind):
    path = save(*kind)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    assert "cut short or damaged" in refusal(arena, path)


@pytest.mark.parametrize("kind", FORMATS[3:], ids=str)
def test_a_file_with_a_hole_is_refused(arena, kind):
    path = save(*kind)
    data = path.read_bytes()
    path.write_bytes(data[: len(data) // 2] + data[len(data) * 2 // 3 :])
    assert "damaged" in refusal(arena, path)


def with_stated_length(length):
    path = save()
    data = bytearray(path.read_bytes())
    data[4:8] = struct.pack("<I", min(length + 36, 0xFFFFFFFF))
    data[40:44] = struct.pack("<I", length)
    path.write_bytes(data)
    return str(path)


@pytest.mark.parametrize("length", [2_000_000_000, 0x7FFFFFFF, 0xFFFFFFFF])
def test_a_wav_file_that_was_written_to_a_pipe_is_whole(arena, length):
    _, result, _ = arena("measure", with_stated_length(length), "--json")
    assert result["response_latencies_ms"] == pytest.approx([400, 1200], abs=25)
    assert result["warnings"] == []


@pytest.mark.parametrize("length", [0, 4 * RATE, 2 * 4 * RATE, 2**30])
def test_a_wav_file_with_an_unfinished_header_is_read_whole(arena, length):
    path = with_stated_length(length)
    _, result, _ = arena("measure", path, "--json")
    assert result["response_latencies_ms"] == pytest.approx([400, 1200], abs=25)
    [warning] = result["warnings"]
    assert f"The header states {length / (4 * RATE):.1f} s" in warning
    assert len(read_mono(Path(path), RATE, 60)) == len(AUDIO)


def test_rf64_is_checked_as_any_wav_file_is(arena):
    path = save("rf64", "PCM_16")
    data = bytearray(path.read_bytes())
    path.write_bytes(data[: len(data) // 2])
    assert "cut short" in refusal(arena, path)
    data[20:44] = struct.pack("<QQQ", 4 * RATE + 96, 4 * RATE, RATE)
    path.write_bytes(data)
    _, result, _ = arena("measure", str(path), "--json")
    assert result["response_latencies_ms"] == pytest.approx([400, 1200], abs=25)
    assert "The header states 1.0 s" in result["warnings"][0]


@pytest.mark.parametrize(
    "tail",
    [
        b"LIST" + struct.pack("<I", 3001) + b"x" * 3001 + b"\0id3 \xe8\x03\0\0" + b"x" * 1000,
        b"ID3\x03" + b"x" * 3000,
        bytes(100),
    ],
    ids=["chunks", "tag", "padding"],
)
def test_what_follows_the_audio_is_not_taken_for_audio(arena, tail):
    path = save()
    clean = arena("measure", str(path), "--json")
    path.write_bytes(path.read_bytes() + tail)
    assert arena("measure", str(path), "--json") == clean


@pytest.mark.parametrize("hiss", [0, 1e-3])
def test_turns_that_follow_each_other_closely_are_no_leak(arena, hiss):
    """The recording is made of the digits in `arena/screening/digits`."""
    audio, rate = soundfile.read(Path(__file__).with_name("clean-call.flac"))
    audio += np.random.default_rng(0).normal(0, hiss, audio.shape)
    soundfile.write("call.wav", audio, rate)
    _, result, _ = arena("measure", "call.wav", "--json")
    assert result["response_latencies_ms"] == pytest.approx([400, 800, 600], abs=40)
    assert result["warnings"] == []


def test_the_agent_can_be_on_the_left(arena):
    usual = arena("measure", str(save(audio=AUDIO)), "--json")
    options = ("--json", "--agent-channel", "left")
    assert arena("measure", str(save(audio=AUDIO[:, ::-1])), *options) == usual
    _, result, _ = arena("measure", str(save(audio=AUDIO * (0, 1))), *options)
    assert result["warnings"] == ["No speech was found in the agent's (left) channel."]


@pytest.mark.parametrize(
    ("container", "codec", "options"),
    [
        ("mp3", "libmp3lame", {"flags": "+qscale", "global_quality": "472"}),
        ("flac", "flac", {}),
        ("ogg", "libopus", {}),
    ],
)
@pytest.mark.parametrize("first", [0, 2 * RATE], ids=["from silence", "from speech"])
def test_a_stream_that_states_no_length_is_read_whole(arena, container, codec, options, first):
    written = bytearray()
    with av.open(SimpleNamespace(write=written.extend), "w", container) as pipe:
        pipe.metadata["title"] = "The whole call"
        stream = pipe.add_stream(codec, RATE, options, layout="stereo")
        frame = av.AudioFrame.from_ndarray(AUDIO[first:].T.astype("f", "C"), "fltp", "stereo")
        frame.sample_rate = RATE
        pipe.mux([*stream.encode(frame), *stream.encode(None)])
    Path("call").write_bytes(written)
    _, result, _ = arena("measure", "call", "--json")
    assert result["summary"]["seconds"] == pytest.approx(len(AUDIO[first:]) / RATE, abs=0.1)


def test_the_text_lists_events_and_hides_thin_rates(arena):
    _, out, _ = arena("measure", str(save()))
    assert "too few caller turns (2)" in out
    assert out.count("  response, ") == 2


def test_a_silent_channel_is_pointed_out(arena):
    _, result, _ = arena("measure", str(save(audio=AUDIO * (1, 0))), "--json")
    assert result["warnings"] == ["No speech was found in the agent's (right) channel."]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"audio": AUDIO[:, 0]}, "is mono"),
        ({"audio": AUDIO[:, [0, 1, 1]]}, "has 3 channels"),
        ({"audio": AUDIO[:, [0, 0]] * (1, 0.5), "ending": "mp3"}, "same sound in both"),
        ({"audio": AUDIO[:0]}, "holds no audio"),
        ({"audio": AUDIO * np.nan, "subtype": "FLOAT"}, "not numbers"),
        ({"rate": 2000}, "2,000 Hz"),
    ],
)
def test_unfit_audio_is_refused(arena, options, message):
    assert message in refusal(arena, save(**options))


def test_other_files_are_refused(arena):
    path = Path("call.raw")
    assert "cannot be read" in refusal(arena, path)
    path.touch()
    assert "is empty" in refusal(arena, path)
    path.write_text("Hello, " * 99)
    assert "not a WAV" in refusal(arena, path)


def test_a_long_file_is_refused(arena, monkeypatch):
    monkeypatch.setattr(audio_file, "LONGEST_HOURS", 0.001)
    assert "longer than the limit" in refusal(arena, save())
