"""`clips/`: spoken instructions. Each becomes a scenario whose caller is a recording."""

import hashlib
from datetime import date
from pathlib import Path
from typing import Literal

from pydantic import Field

from arena.base.frozen import Frozen, Identifier, Language, Text
from arena.base.textfile import check_size, read_bytes
from arena.catalog.scenarios.scenario import AgentPart, Card, Clip, Domain, Level, Scenario, Variant
from arena.catalog.yaml_file import YamlFile

MAX_AUDIO_BYTES = 20_000_000
MAX_SECONDS = 60

_AUDIO_SUFFIXES = (".flac", ".wav", ".mp3", ".ogg")
_PROMPT = "You are a helpful voice assistant. Answer in the language that you are spoken to in."
_GREETINGS = {"zh": "你好。"}
_TODAY = date(2027, 3, 8)


class ClipFile(Frozen):
    version: Literal[1] = 1
    id: Identifier
    level: Level | None = None
    domain: Domain | None = None
    task: Text | None = Field(default=None, max_length=100)
    language: Language = "en"
    text: Text | None = Field(default=None, max_length=2000)
    direction: Text | None = Field(default=None, max_length=2000)
    # Only where speed is all that the voice must carry can a synthesiser speak the item.
    pace: float | None = Field(default=None, ge=0.5, le=2)


class ClipItem(ClipFile):
    path: Path
    audio: Path | None
    audio_hash: str | None

    @property
    def scenario(self) -> Scenario:
        """Only for an item with audio. A new recording makes a new version."""
        assert self.audio_hash
        agent = AgentPart(prompt=_PROMPT, greeting=_GREETINGS.get(self.language, "Hello."))
        card = Card(situation="A recorded instruction.", goal=self.text or "As in the recording.")
        return Scenario(
            **self.model_dump(include={"id", "level", "domain", "task"}),
            title="One instruction, two answers",
            today=_TODAY,
            tool_schema=None,
            variants={"default": Variant(card=card, agent=agent)},
            clip=Clip(language=self.language, text=self.text, audio_hash=self.audio_hash),
        )


def parse_clip(file: YamlFile) -> ClipItem:
    """Reads an item, whose audio is the file of the same name beside it."""
    item = file.validate(ClipFile, file.data)
    if item.pace and not item.text:
        raise file.error(["pace"], "an item that is to be synthesised needs `text`")
    audio = next(iter(audio_beside(file.path)), None)
    digest = None
    if audio:
        data = read_bytes(audio, MAX_AUDIO_BYTES)
        check_size(data, audio, MAX_AUDIO_BYTES)
        digest = hashlib.sha256(data).hexdigest()
    return ClipItem(**item.model_dump(), path=file.path, audio=audio, audio_hash=digest)


def audio_beside(path: Path) -> list[Path]:
    """Lists an item's audio files, with recordings before the synthetic one."""
    suffixes = (s for suffix in _AUDIO_SUFFIXES for s in (suffix, suffix.upper()))
    return [p for p in (*map(path.with_suffix, suffixes), synthetic_beside(path)) if p.is_file()]


def synthetic_beside(path: Path) -> Path:
    return path.with_suffix(".synthetic.flac")
