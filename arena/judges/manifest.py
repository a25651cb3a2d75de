"""A table of labelled audio pairs, as work for a judge, and the table of its verdicts."""

import functools
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import get_args

from arena.acoustics.mono_file import read_mono
from arena.base.files import writing_into
from arena.base.frozen import content_hash
from arena.base.spreadsheet import csv_text
from arena.judges.answer_log import AnswerLog
from arena.judges.auditing.verdicts import (
    LABEL_COLUMNS,
    MAX_PAIRS,
    UNLABELLED,
    JudgedPair,
    Labels,
    label_reader,
    one_of,
)
from arena.judges.protocol import MAX_CLIP_SECONDS, RATE, Answer, Clip, Criterion, Samples, Target
from arena.judges.runner import Skip
from arena.tabular.named import NamedTable

_MAX_BYTES = 500_000_000
_TABLE = NamedTable(
    "pair",
    ("pair", "audio_a", "audio_b"),
    ("truth", "criterion", "target", "word", "text_a", "text_b", *LABEL_COLUMNS),
    MAX_PAIRS,
)


@dataclass(frozen=True)
class AudioFile:
    path: Path
    digest: str
    seconds: float

    def samples(self) -> Samples:
        try:
            return read_mono(self.path, RATE, MAX_CLIP_SECONDS)
        except ValueError as error:
            raise Skip(f"{self.path} has changed or gone since the run began") from error


@dataclass(frozen=True)
class Pair:
    labels: Labels
    criterion: Criterion
    a: AudioFile
    b: AudioFile
    text_a: str
    text_b: str


@dataclass(frozen=True)
class PairJob:
    """Answers are found by content, so renaming a file or fixing a label costs nothing."""

    pair: Pair
    judge_hash: str
    log: AnswerLog

    @property
    def criterion(self) -> Criterion:
        return self.pair.criterion

    @property
    def seconds(self) -> float:
        return self.pair.a.seconds + self.pair.b.seconds

    def answer(self, order: str) -> Answer | None:
        return self.log.get(self._key(order))

    def keep(self, order: str, answer: Answer) -> None:
        self.log.put(self._key(order), answer)

    def clips(self) -> tuple[Clip, Clip]:
        pair = self.pair
        return Clip(pair.a.samples(), text=pair.text_a), Clip(pair.b.samples(), text=pair.text_b)

    def judged(self) -> JudgedPair | None:
        """None while an order has not been asked, which is not the same as unanswered."""
        ab, ba, pair = self.answer("ab"), self.answer("ba"), self.pair
        if ab is None or ba is None:
            return None
        return JudgedPair(pair.labels, ab.choice, ba.choice, pair.a.seconds, pair.b.seconds)

    def _key(self, order: str) -> str:
        pair = self.pair
        sides = {"a": (pair.a.digest, pair.text_a), "b": (pair.b.digest, pair.text_b)}
        return content_hash([self.judge_hash, asdict(pair.criterion), *map(sides.get, order)])


def read_manifest(path: Path, criterion: str = "") -> list[Pair]:
    """`criterion` serves the rows that have none. Every file is checked before anything is paid."""
    labels_of = label_reader()
    audio = functools.cache(lambda name: inspect(path.parent / name.replace("\\", "/")))

    def parse(row: Mapping[str, str]) -> Pair:
        for column in ("audio_a", "audio_b"):
            if not row[column]:
                raise ValueError(f"{column!r} is empty")
        target = one_of(row, "target", get_args(Target))
        return Pair(
            labels_of(row),
            Criterion.of(row["criterion"] or ("" if target else criterion), target, row["word"]),
            audio(row["audio_a"]),
            audio(row["audio_b"]),
            row["text_a"],
            row["text_b"],
        )

    return _TABLE.read(path, parse)


def inspect(path: Path) -> AudioFile:
    """Decodes the whole file, and raises ValueError if it cannot be judged."""
    try:
        if not path.is_file():
            raise ValueError(f"there is no file {path}; paths start at the manifest's folder")
        if path.stat().st_size > _MAX_BYTES:
            raise ValueError(f"{path} is larger than the limit of {_MAX_BYTES:,} bytes")
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise ValueError(f"{path} cannot be read: {error.strerror}") from error
    try:
        samples = read_mono(path, RATE, MAX_CLIP_SECONDS)
        return AudioFile(path, digest, round(len(samples) / RATE, 3))
    except ValueError as error:
        raise ValueError(f"{path} {error}") from error


def write_verdicts(jobs: Sequence[PairJob], folder: Path) -> None:
    rows = []
    for job in jobs:
        if (ab := job.answer("ab")) and (ba := job.answer("ba")):
            pair = job.pair
            labels = asdict(pair.labels) | {"truth": pair.labels.truth or UNLABELLED}
            verdicts = ["" if x.choice == "unanswered" else x.choice for x in (ab, ba)]
            seconds, reasons = (pair.a.seconds, pair.b.seconds), (ab.reason, ba.reason)
            rows.append([*labels.values(), *verdicts, *seconds, *reasons])
    header = [label.name for label in fields(Labels)]
    header += ["verdict_ab", "verdict_ba", "seconds_a", "seconds_b", "reason_ab", "reason_ba"]
    with writing_into(folder):
        (folder / "verdicts.csv").write_bytes(csv_text(header, rows).encode())
