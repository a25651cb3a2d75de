"""Writes a study as one ZIP file: its own files, its rows as SQLite, and its records."""

import json
import os
import tempfile
import time
import zipfile
from pathlib import Path
from typing import Any

from sqlmodel import col, select, update

from arena.catalog.deployment import Deployment
from arena.store.database import Database
from arena.store.tables import Call
from arena.store.transfer import copy_rows

FORMAT, VERSION = "arena-backup", 1
MANIFEST, ROWS, RECORDS = "manifest.json", "data/arena.sqlite", "data/records"
STUDY_FOLDERS = ("scenarios", "tool_schemas", "clips", "schemas")

# Another replica takes about a second to hand over a call that has just ended.
_HAND_OVER_SECONDS = 3


def back_up(database: Database, out: Path) -> dict[str, Any]:
    """The rows are of one moment, and the records are read after it, so none of them is short."""
    with tempfile.TemporaryDirectory(prefix=".arena-backup-", dir=out.parent) as scratch:
        copy = Database(Path(scratch), Deployment.model_validate({}))
        copy.migrate()
        with database.read() as source, copy.write() as target:
            rows = copy_rows(source, target)
            target.exec(update(Call).where(col(Call.stored)).values(stored=False))
            kept = select(Call.id, Call.seconds).where(~col(Call.erased))
            calls = dict(target.exec(kept).all())
        copy.engine.dispose()
        copy.forget_deleted()
        draft = Path(scratch, "draft.zip")
        draft.touch(0o600)
        with draft.open("wb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as zip_:
                for path in _study_files(database.folder.parent):
                    zip_.write(path, path.relative_to(database.folder.parent).as_posix())
                zip_.write(copy.path, ROWS, compresslevel=1)
                absent = [call for call in calls if not _add_record(zip_, database, call)]
                if missing := [call for call in absent if calls[call]]:
                    time.sleep(_HAND_OVER_SECONDS * database.records.is_shared)
                    absent = [call for call in absent if not _add_record(zip_, database, call)]
                    missing = [call for call in absent if calls[call]]
                manifest = {"format": FORMAT, "version": VERSION, "made_at": time.time()}
                manifest |= {"rows": rows, "records": len(calls) - len(absent), "missing": missing}
                zip_.writestr(MANIFEST, json.dumps(manifest, indent=2))
            file.flush()
            os.fsync(file.fileno())
        draft.rename(out)
    return manifest


def _study_files(folder: Path) -> list[Path]:
    """Not `.env`, which holds keys."""
    found = [*folder.glob("*.yaml"), *folder.glob("*.yml"), folder / ".gitignore"]
    found += (path for name in STUDY_FOLDERS for path in (folder / name).rglob("*"))
    return sorted(path for path in found if path.is_file())


def _add_record(archive: zipfile.ZipFile, database: Database, call_id: str) -> bool:
    for name, content in (files := database.records.files(call_id)).items():
        method = zipfile.ZIP_DEFLATED if name.endswith(".jsonl") else zipfile.ZIP_STORED
        archive.writestr(f"{RECORDS}/{call_id}/{name}", content, method)
    return bool(files)
