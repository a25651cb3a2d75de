"""Writes a record as the call goes. Only `sync` touches the disk, and on another thread."""

import asyncio
import json
import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from arena.record import layout

_Piece = TypeVar("_Piece")

# Apart from the loop's own threads, so that nothing else waits behind a slow disk.
_WRITERS = ThreadPoolExecutor(16, "recorder")


class Recorder:
    """Without a folder it only keeps the time, for calls that leave no record."""

    def __init__(self, folder: Path | None, sample_rate: int, **header: Any) -> None:
        self.samples = 0
        self.events = 0
        self.keeps_a_record = folder is not None
        self._folder = folder
        self._has_folder = False
        self._lines: list[bytes] = []
        self._audio: list[tuple[bytes, bytes]] = []
        # A thread's lock, because a cancelled `sync` leaves its thread running.
        self._writing = threading.Lock()
        self._add_line(
            {"format": layout.FORMAT, "version": layout.VERSION, "sample_rate": sample_rate}
            | header
        )

    def event(self, kind: str, /, **fields: Any) -> None:
        self.events += 1
        self._add_line({"at": self.samples, "type": kind, **fields})

    def audio(self, caller: bytes, agent: bytes) -> None:
        self.samples += len(caller) // 2
        if self._folder:
            self._audio.append((caller, agent))

    async def sync(self) -> None:
        """Returns once all that was recorded before is on the disk."""
        if self._folder:
            await asyncio.get_running_loop().run_in_executor(_WRITERS, self._write, self._folder)

    def _add_line(self, content: dict[str, Any]) -> None:
        if self._folder:
            # Half a surrogate pair, which providers do send, has no UTF-8.
            line = json.dumps(content, ensure_ascii=False).encode(errors="replace")
            self._lines.append(line + b"\n")

    def _write(self, folder: Path) -> None:
        with self._writing:
            if not self._has_folder:
                folder.mkdir(parents=True, exist_ok=True)
                self._has_folder = True
            _drain(self._lines, b"".join, folder, layout.EVENTS_FILE)
            _drain(self._audio, _interleave, folder, layout.RAW_AUDIO_FILE)


def _interleave(frames: list[tuple[bytes, bytes]]) -> bytes:
    caller, agent = (np.frombuffer(b"".join(side), "<i2") for side in zip(*frames, strict=True))
    both = np.empty(2 * len(caller), "<i2")
    both[0::2], both[1::2] = caller, agent
    return both.tobytes()


def _drain(
    pieces: list[_Piece], join: Callable[[list[_Piece]], bytes], folder: Path, name: str
) -> None:
    """A failed write is taken back, so that the next one neither doubles nor tears anything."""
    if not (count := len(pieces)):
        return
    with (folder / name).open("ab", buffering=0) as file:
        start = file.tell()
        try:
            rest = memoryview(join(pieces[:count]))
            while rest:
                rest = rest[file.write(rest) :]
            os.fsync(file.fileno())
        except OSError:
            file.truncate(start)
            raise
    del pieces[:count]
