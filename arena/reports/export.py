"""Writes a study's data as tidy tables."""

import hashlib
import json
import tempfile
import time
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from arena.record import layout
from arena.record.reader import UnreadableRecord
from arena.reports import annotation_rows, dataset, table_files
from arena.reports.checks import votes_of
from arena.reports.dataset import Dataset
from arena.reports.heard import heard
from arena.reports.table_files import Table
from arena.store.database import Database
from arena.study import rows, sample
from arena.study.results import call_rows

FORMATS = ("csv", "jsonl", "parquet", "xlsx")
MANIFEST, CHECKSUMS = "manifest.json", "SHA256SUMS"

FORMAT, VERSION = "arena-export", 1
_WRITERS = {
    "csv": table_files.write_csv,
    "jsonl": table_files.write_jsonl,
    "parquet": table_files.write_parquet,
}


class _Entry(NamedTuple):
    table: Annotated[str, ""]
    column: Annotated[str, ""]
    type: Annotated[str, ""]
    meaning: Annotated[str, ""]


@dataclass(frozen=True)
class Choices:
    formats: Collection[str] = FORMATS
    with_expectations: bool = False
    records: bool = False
    release: bool = False


def export(database: Database, folder: Path, choices: Choices) -> dict[str, int]:
    """The number of rows in each table. Nothing in `folder` is replaced until all is written."""
    data, tables = _tables(database, choices)
    entries = [
        _Entry(name, c, str(kind), text)
        for name, t in tables.items()
        for c, kind, text in t.columns()
    ]
    tables["dictionary"] = Table(_Entry, entries)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".draft-") as scratch:
        draft = Path(scratch)
        for suffix in _WRITERS.keys() & choices.formats:
            for name, table in tables.items():
                _WRITERS[suffix](draft / f"{name}.{suffix}", table)
        if "xlsx" in choices.formats:
            table_files.write_xlsx(draft / "study.xlsx", tables)
        if choices.records:
            calls = _with_records(tables, choices.release)
            _copy_records(database, calls, draft / "records", choices.with_expectations)
        manifest = {
            "format": FORMAT,
            "version": VERSION,
            "software": version("speech-agent-arena"),
        }
        manifest |= {
            "exported_at": time.time(),
            "title": data.title,
            "formats": sorted(choices.formats),
        }
        manifest["rows"] = counts = {name: len(table.rows) for name, table in tables.items()}
        # While a study runs, its seed would give away who is being called.
        manifest["seeds"] = data.seeds if choices.release else {}
        (draft / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n")
        if choices.release:
            sums = [f"{sha256(p)}  {p.relative_to(draft).as_posix()}\n" for p in _files(draft)]
            (draft / CHECKSUMS).write_text("".join(sums), newline="\n")
        for path in list(_files(draft)):
            (target := folder / path.relative_to(draft)).parent.mkdir(parents=True, exist_ok=True)
            path.replace(target)
    return counts


def _tables(database: Database, choices: Choices) -> tuple[Dataset, dict[str, Table]]:
    data, calls, usage, reviews, people, answers = Dataset(), [], [], [], [], []
    measurements = []
    if database.exists:
        with database.read() as db:
            data, calls = dataset.read_dataset(db), call_rows(db)[::-1]
            usage, reviews = annotation_rows.usage_rows(db), annotation_rows.review_rows(db)
            people, answers = sample.participant_rows(db, data.voters), sample.answer_rows(db)
            measurements = annotation_rows.measurement_rows(db)
    live = data.of_kind(is_clip=False)
    counted = [battle for battle in live.battles if battle.status == "counted"]
    measured = heard(live, counted, votes_of(counted))
    figures = [
        rows.AgentFigureRow(agent, name, figure.value, figure.unit, figure.events)
        for agent, named in measured.by_agent.items()
        for name, figure in named.items()
    ]
    if not choices.with_expectations:  # A verdict's reasons quote the private expected values.
        calls = [call._replace(reasons=[]) for call in calls]
    battles = data.battles
    if choices.release:  # Free text, reviewers' names and a set of answers could identify someone.
        battles = [battle._replace(comment=None) for battle in battles]
        answers = []
        numbers = {name: n for n, name in enumerate(dict.fromkeys(r.author for r in reviews), 1)}
        reviews = [
            r._replace(
                author=r.author if r.model_labelled else f"reviewer {numbers[r.author]}",
                reason="",
                quote=None,
            )
            for r in reviews
        ]
    return data, {
        "votes": Table(rows.VoteRow, live.votes()),
        "battles": Table(rows.BattleRow, battles),
        "calls": Table(rows.CallRow, calls),
        "agents": Table(rows.AgentRow, data.agents),
        "scenarios": Table(rows.ScenarioRow, data.scenarios),
        "clip_votes": Table(rows.VoteRow, data.of_kind(is_clip=True).votes()),
        "clip_battles": Table(rows.ClipBattleRow, data.clip_battles),
        "measurements": Table(rows.MeasurementRow, measurements),
        "agent_measurements": Table(rows.AgentFigureRow, figures),
        "preferred_measurements": Table(rows.LeaningRow, measured.leanings),
        "usage": Table(rows.UsageRow, usage),
        "reviews": Table(rows.ReviewRow, reviews),
        "participants": Table(rows.ParticipantRow, people),
        "answers": Table(rows.AnswerRow, answers),
        "sample": Table(rows.SampleRow, data.sample),
        "changes": Table(rows.ChangeRow, data.changes),
    }


def _with_records(tables: dict[str, Table], release: bool) -> list[Any]:
    """A release has only the records of those who agreed to their publication."""
    people: Iterable[Any] = tables["participants"].rows
    allowed = {
        p.participant for p in people if (p.may_publish if release else p.outcome != "withdrew")
    }
    calls: Iterable[Any] = tables["calls"].rows
    return [c for c in calls if c.participant in allowed or not (release or c.participant)]


def _copy_records(database: Database, calls: Iterable[Any], folder: Path, whole: bool) -> None:
    for call in calls:
        try:
            record = database.records.read(call.id)
        except UnreadableRecord:
            continue  # Its verdict says so.
        (folder / call.id).mkdir(parents=True)
        for name, content in database.records.files(call.id).items():
            (folder / call.id / name).write_bytes(content)
        header = {
            k: v for k, v in record.header.items() if whole or k not in ("scenario", "briefing")
        }
        lines = (json.dumps(entry) + "\n" for entry in (header, *record.events))
        (folder / call.id / layout.EVENTS_FILE).write_text("".join(lines), newline="\n")


def _files(folder: Path) -> Iterator[Path]:
    return (path for path in sorted(folder.rglob("*")) if path.is_file())


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
