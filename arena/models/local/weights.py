"""Reads safetensors files with NumPy alone, which has no bfloat16 type of its own."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

_STORED_AS = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}


class Weights:
    def __init__(self, path: Path) -> None:
        raw = np.memmap(path, dtype=np.uint8, mode="r")
        header_size = int.from_bytes(raw[:8].tobytes(), "little")
        self._header = json.loads(raw[8 : 8 + header_size].tobytes())
        self._data = raw[8 + header_size :]

    def __contains__(self, name: str) -> bool:
        return name in self._header

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        entry = self._header[name]
        start, end = entry["data_offsets"]
        stored = np.frombuffer(self._data[start:end], dtype=_STORED_AS[entry["dtype"]])
        if entry["dtype"] == "BF16":  # The upper half of a float32.
            stored = (stored.astype(np.uint32) << 16).view(np.float32)
        return stored.astype(np.float32).reshape(entry["shape"])
