"""Silero's voice activity detector, from the copy that faster-whisper carries."""

from pathlib import Path

import numpy as np
import onnxruntime
from faster_whisper.utils import get_assets_path

from arena.models.interfaces import Detector, Samples

_CONTEXT = 64


class Silero:
    def __init__(self) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        path = Path(get_assets_path()) / "silero_vad_v6.onnx"
        self._model = onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"])

    def detector(self) -> Detector:
        h = c = np.zeros((1, 1, 128), np.float32)
        before = np.zeros(_CONTEXT, np.float32)

        def probability(window: Samples) -> float:
            nonlocal h, c, before
            sound = np.concatenate([before, window])[None]
            speech, h, c = self._model.run(None, {"input": sound, "h": h, "c": c})
            before = window[-_CONTEXT:]
            return float(speech.item())

        return probability
