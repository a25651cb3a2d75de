"""Piper's voices."""

import asyncio
import functools
import json
import threading

import onnxruntime
import soxr
from piper import PiperConfig, PiperVoice, SynthesisConfig

from arena.agents.cascade.stages import Source
from arena.agents.local import hub
from arena.agents.local.threads import THREADS
from arena.agents.protocol import RELAY_RATE, Progress

# espeak-ng, which makes Piper's phonemes, keeps its state in globals.
_ONE_AT_A_TIME = threading.Lock()
_REMEMBERED_SENTENCES = 200


class Piper:
    def __init__(self, source: Source, file: str, speed: float, progress: Progress) -> None:
        folder = hub.fetch(source, (file, f"{file}.json"), progress)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = THREADS
        # Idle threads would spin, on the cores that the language model needs next.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        config = json.loads((folder / f"{file}.json").read_text(encoding="utf-8"))
        self._voice = PiperVoice(
            onnxruntime.InferenceSession(str(folder / file), options, ["CPUExecutionProvider"]),
            PiperConfig.from_dict(config),
        )
        self._manner = SynthesisConfig(length_scale=1 / speed, volume=0.7)
        # Greetings and stock questions come up in every call.
        self._recall = functools.lru_cache(_REMEMBERED_SENTENCES)(self._synthesise)
        self._synthesise("Hello.")

    async def speak(self, text: str) -> bytes:
        return await asyncio.to_thread(self._recall, text)

    def _synthesise(self, text: str) -> bytes:
        with _ONE_AT_A_TIME:
            chunks = list(self._voice.synthesize(text, self._manner))
        return b"".join(
            soxr.resample(chunk.audio_int16_array, chunk.sample_rate, RELAY_RATE).tobytes()
            for chunk in chunks
        )
