import ctypes.util

import numpy as np
import pytest
import soundfile
from scipy import signal

from arena.call.frames import FRAME_BYTES, SILENCE, has_sound
from arena.call.relay import opus
from arena.call.relay.opus import Decoder, Encoder
from arena.operations.agent_checks.callers import CHECK_FOLDER
from tests.support.server import make_study

SPEECH = soundfile.read(CHECK_FOLDER / "question.flac", dtype="int16")[0][:48_000]


def relay(pcm):
    encoder, decoder = Encoder(), Decoder()
    frames = (pcm[at : at + FRAME_BYTES] for at in range(0, len(pcm), FRAME_BYTES))
    return [decoder.decode(encoder.encode(frame)) for frame in frames]


@pytest.mark.parametrize("pause", [0, 100])
def test_speech_comes_through_soon_and_nearly_unchanged_also_after_silence(pause):
    loud = SPEECH.tobytes()[: 30 * FRAME_BYTES]
    frames = relay(loud + SILENCE * pause + SPEECH.tobytes())
    heard = np.frombuffer(b"".join(frames[30 + pause :]), "<i2").astype(float)
    delay = signal.correlate(heard, SPEECH.astype(float)).argmax() - len(SPEECH) + 1
    error = heard[delay:] - SPEECH[:-delay]
    assert delay <= 0.0035 * 24_000
    assert 20 * np.log10(SPEECH.std() / error.std()) > 24
    assert not any(map(has_sound, frames[32 : 30 + pause]))


@pytest.mark.parametrize("is_damaged", [False, True])
def test_without_libopus_serve_and_doctor_say_how_to_get_it(
    arena, monkeypatch, tmp_path, is_damaged
):
    (damaged := tmp_path / "libopus.so").write_text("no library")
    monkeypatch.setattr(opus, "_bundled_library", lambda: damaged if is_damaged else None)
    monkeypatch.setattr(ctypes.util, "find_library", lambda _: None)
    monkeypatch.setattr(opus, "library", opus.library.__wrapped__)
    study = str(make_study(tmp_path / "study", agents=None))
    status, _, error = arena("serve", study, "--port", "0")
    assert status == 2 and "apt install libopus0" in error
    status, report, _ = arena("doctor", study, "--json")
    [finding] = (finding for finding in report["findings"] if finding["check"] == "opus")
    assert (status, finding["status"]) == (1, "failed")
    assert "apt install libopus0" in finding["advice"]
