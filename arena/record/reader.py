"""Reads a record, also one whose end was torn by a crash."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from numpy.typing import NDArray

from arena.record import layout

Event = dict[str, Any]


class UnreadableRecord(Exception):
    pass


@dataclass(frozen=True)
class Record:
    folder: Path
    header: dict[str, Any]
    events: list[Event]

    @property
    def sample_rate(self) -> int:
        return int(self.header["sample_rate"])

    def of_type(self, kind: str) -> list[Event]:
        return [event for event in self.events if event["type"] == kind]

    def usage(self, seconds: float) -> dict[str, float]:
        """The totals that the agent reported, and the call's length."""
        totals = {"minutes": seconds / 60}
        for event in self.of_type("usage"):
            totals |= {unit: totals.get(unit, 0) + n for unit, n in event["amounts"].items()}
        return totals

    def audio(self) -> NDArray[np.int16]:
        """One row for each sample: the caller, then the agent."""
        try:
            raw = (self.folder / layout.RAW_AUDIO_FILE).read_bytes()
        except FileNotFoundError:
            if (self.folder / layout.AUDIO_FILE).exists():
                return _read_flac(self.folder / layout.AUDIO_FILE)
            raw = b""
        return np.frombuffer(raw, "<i2", count=len(raw) // 4 * 2).reshape(-1, 2)

    def compress(self) -> None:
        """Replaces the raw audio with FLAC, once that has been read back and found equal."""
        raw = self.folder / layout.RAW_AUDIO_FILE
        if not raw.exists() or not len(audio := self.audio()):
            return
        draft = self.folder / f"{layout.AUDIO_FILE}.part"
        with draft.open("wb") as file:
            soundfile.write(file, audio, self.sample_rate, format="FLAC", subtype="PCM_16")
            file.flush()
            os.fsync(file.fileno())
        if not np.array_equal(_read_flac(draft), audio):
            raise OSError(f"{draft} differs from the audio that was written to it")
        draft.replace(self.folder / layout.AUDIO_FILE)
        raw.unlink()


def read_record(folder: Path) -> Record:
    try:
        # What follows the last line feed is empty, or a line that a crash cut short.
        lines = (folder / layout.EVENTS_FILE).read_bytes().split(b"\n")[:-1]
    except FileNotFoundError as error:
        raise UnreadableRecord("the record is missing") from error
    entries = []
    for number, line in enumerate(lines, start=1):
        try:
            entries.append(dict(json.loads(line)))
        except (ValueError, TypeError) as error:
            raise UnreadableRecord(f"line {number} of the record is damaged") from error
    if not entries or entries[0].get("format") != layout.FORMAT:
        raise UnreadableRecord("the record has no header")
    if entries[0]["version"] > layout.VERSION:
        raise UnreadableRecord("the record was written by a newer release")
    return Record(folder, entries[0], entries[1:])


def _read_flac(path: Path) -> NDArray[np.int16]:
    with path.open("rb") as file:
        return np.asarray(soundfile.read(file, dtype="int16", always_2d=True)[0])
