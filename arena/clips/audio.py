"""An item's audio: recorded, uploaded or synthesised."""

import asyncio
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

from arena.acoustics.mono_file import read_mono
from arena.agents.protocol import RELAY_RATE
from arena.base.files import draft_of
from arena.base.problems import InputError
from arena.catalog.scenarios.clip_item import MAX_SECONDS, ClipItem, audio_beside, synthetic_beside
from arena.models.keys import Keys
from arena.models.load import load_voice
from arena.models.settings import english_voice
from arena.record.speech import stretches

Pcm = NDArray[np.int16]

# None of the demo's agents has this voice. It speaks only English.
_VOICE = english_voice("kristin").model_copy(update={"speed": 1})


def read_instruction(path: Path, name: str | None = None) -> Pcm:
    """Read an instruction at its own level, since a whisper or a shout may be the cue."""
    try:
        pcm = (32767 * read_mono(path, RELAY_RATE, MAX_SECONDS).clip(-1, 1)).astype(np.int16)
    except ValueError as error:
        raise InputError.at(name or path, None, str(error)) from error
    if not stretches(pcm, RELAY_RATE):
        raise InputError.at(name or path, None, "is silent, or too quiet for an agent to hear")
    return np.asarray(pcm, np.int16)


def save(path: Path, pcm: Pcm) -> None:
    with draft_of(path) as draft, draft.open("wb") as file:
        soundfile.write(file, pcm, RELAY_RATE, format="FLAC", subtype="PCM_16")


def attach(item: ClipItem, upload: bytes) -> None:
    """Store an uploaded recording. An earlier one is kept under another name."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "upload")
        path.write_bytes(upload)
        pcm = read_instruction(path, "The recording")
    for old in audio_beside(item.path)[:1]:
        if old != synthetic_beside(item.path):
            old.replace(old.with_suffix(f".replaced-{old.stat().st_mtime_ns}{old.suffix}"))
    save(item.path.with_suffix(".flac"), pcm)


def can_be_synthesised(item: ClipItem) -> bool:
    return item.pace is not None and item.language == "en"


def synthesise(items: Sequence[ClipItem]) -> Iterator[ClipItem]:
    """Synthesise the items that lack audio, and yield each when it is done."""
    wanted = [item for item in items if not item.audio and can_be_synthesised(item)]
    for pace in {item.pace for item in wanted}:
        voice = load_voice(_VOICE.model_copy(update={"speed": pace}), Keys({}))
        for item in (item for item in wanted if item.pace == pace):
            pcm = asyncio.run(voice.speak(str(item.text)))
            save(synthetic_beside(item.path), np.frombuffer(pcm, "<i2"))
            yield item
