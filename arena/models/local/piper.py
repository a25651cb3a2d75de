"""Piper's voices."""

import asyncio
import functools
import json
import threading
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
import soxr
from numpy.typing import NDArray
from piper import PiperConfig, PiperVoice, SynthesisConfig

from arena.models.errors import AgentError
from arena.models.interfaces import RELAY_RATE, Progress, Source
from arena.models.local import hub
from arena.models.local.threads import THREADS

# espeak-ng, which makes Piper's phonemes, keeps its state in globals.
_ONE_AT_A_TIME = threading.Lock()
_REMEMBERED_SENTENCES = 200


def _load(path: Path, model: str | bytes) -> PiperVoice:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS
    # Idle threads would spin, on the cores that the language model needs next.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    config = json.loads(Path(f"{path}.json").read_text(encoding="utf-8"))
    session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
    return PiperVoice(session, PiperConfig.from_dict(config))


class Piper:
    def __init__(self, source: Source, file: str, speed: float, progress: Progress) -> None:
        folder = hub.fetch(source, (file, f"{file}.json"), progress)
        self._voice = _load(folder / file, str(folder / file))
        self._config = SynthesisConfig(length_scale=1 / speed, volume=0.7)
        # Greetings and stock questions come up in every call.
        self._cached = functools.lru_cache(_REMEMBERED_SENTENCES)(self._synthesise)
        self._synthesise("Hello.")

    async def speak(self, text: str) -> bytes:
        return await asyncio.to_thread(self._cached, text)

    def _synthesise(self, text: str) -> bytes:
        with _ONE_AT_A_TIME:
            chunks = list(self._voice.synthesize(text, self._config))
        return b"".join(
            soxr.resample(chunk.audio_int16_array, chunk.sample_rate, RELAY_RATE).tobytes()
            for chunk in chunks
        )


class Phoneme(NamedTuple):
    """In seconds. A space parts two words."""

    symbol: str
    start: float
    end: float


class AlignedPiper:
    """Speaks one sentence without randomness, and tells when each phoneme sounds."""

    def __init__(self, source: Source, file: str, progress: Progress) -> None:
        import onnx
        from piper.patch_voice_with_alignment import add_alignment_output

        path = hub.fetch(source, (file, f"{file}.json"), progress) / file
        model = onnx.load(path)
        add_alignment_output(model)
        self._voice = _load(path, model.SerializeToString())
        self.rate = self._voice.config.sample_rate

    def phonemes(self, text: str) -> str:
        with _ONE_AT_A_TIME:
            return " ".join(map("".join, self._voice.phonemize(text)))

    def speak(self, sentence: str, speed: float = 1) -> tuple[NDArray[np.float32], list[Phoneme]]:
        manner = SynthesisConfig(length_scale=1 / speed, noise_scale=0, noise_w_scale=0)
        with _ONE_AT_A_TIME:
            [chunk] = self._voice.synthesize(sentence, manner, include_alignments=True)
        if not chunk.phoneme_alignments:
            raise AgentError("arena", "Piper cannot time this voice's phonemes.")
        ends = np.cumsum([0, *(part.num_samples for part in chunk.phoneme_alignments)]) / self.rate
        return chunk.audio_float_array, [
            Phoneme(part.phoneme, float(start), float(end))
            for part, start, end in zip(chunk.phoneme_alignments, ends, ends[1:], strict=False)
        ]
