"""Writes probes as audio files and a manifest."""

import functools
from collections.abc import Iterable
from pathlib import Path

import soundfile

from arena.base.files import writing_into
from arena.base.spreadsheet import csv_text
from arena.judges.probes.design import Probe
from arena.judges.probes.synthesis import Speaker
from arena.judges.protocol import RATE


def write_probes(probes: Iterable[Probe], folder: Path) -> Path:
    """The manifest comes last, so a folder that has one is whole."""
    speaker, rows = functools.cache(Speaker), []
    for probe in probes:
        labels, criterion = probe.labels, probe.criterion
        row = {"pair": labels.pair, "truth": labels.truth, "dimension": labels.dimension}
        row |= {"transcript": labels.transcript, "words_favour": labels.words_favour}
        row |= {"criterion": criterion.text, "target": criterion.target, "word": criterion.word}
        for side, take in (("a", probe.a), ("b", probe.b)):
            name, samples = f"audio/{labels.pair}-{side}.flac", speaker(probe.voice).say(take)
            with writing_into(folder / "audio"), (folder / name).open("wb") as audio:
                soundfile.write(audio, samples, RATE, format="FLAC")
            row |= {f"audio_{side}": name, f"text_{side}": take.text}
        rows.append(row | {"synthetic_voice": probe.voice})
    path = folder / "manifest.csv"
    with writing_into(folder):
        path.write_bytes(csv_text(list(rows[0]), (row.values() for row in rows)).encode())
    return path
