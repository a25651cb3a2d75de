import ctypes.util

import numpy as np
import pytest
import soundfile
from scipy import signal

from arena.call.frames import FRAME_BYTES, SILENCE, has_sound
from arena.call.relay import libopus
from arena.call.relay.opus import Decoder, Encoder
from arena.operations.agent_checks.callers import CHECK_FOLDER

SPEECH = soundfile.read(CHECK_FOLDER / "question.flac", dtype="int16")[0][:48_000]


def relay(pcm):
    encoder, decoder = Encoder(), Decoder()
    frames = (pcm[at : at + FRAME_BYTES] for at in range(0, len(pcm), FRAME_BYTES))
    return [decoder.decode(encoder.encode(frame)) for frame in frames]


@pytest.mark.usefixtures("either_codec")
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


def test_a_library_that_does_not_load_is_no_error(monkeypatch, tmp_path):
    (tmp_path / "av.libs").mkdir()
    monkeypatch.setattr(libopus.av, "__file__", str(tmp_path / "av/__init__.py"))
    monkeypatch.setattr(ctypes.util, "find_library", lambda _: None)
    assert libopus.library.__wrapped__() is None
    (tmp_path / "av.libs/libopus-0.dll").write_text("no library")
    assert libopus.library.__wrapped__() is None
