"""Makes a study from a backup. It never replaces a study's data or files."""

import json
import shutil
import tempfile
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import Any

from arena.catalog.deployment import Deployment
from arena.problems import InputError
from arena.store.database import Database
from arena.study import moving
from arena.study.backup import FORMAT, MANIFEST, RECORDS, ROWS, VERSION

_MAX_MANIFEST_BYTES = 20 * 10**6
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)


def restore(backup: Path, folder: Path) -> dict[str, Any]:
    """Into PostgreSQL and the bucket, if the folder's variables name them."""
    try:
        archive = zipfile.ZipFile(backup)
    except OSError as error:
        raise InputError.at(backup, None, f"cannot be read: {error.strerror}") from error
    except (*_DAMAGE, ValueError) as error:
        raise InputError.at(backup, None, "is not a backup, or is cut short") from error
    try:
        with archive:
            manifest = _manifest(archive, backup)
            database = _prepare(folder, sum(entry.file_size for entry in archive.infolist()))
            with database.alone(), tempfile.TemporaryDirectory(dir=database.folder) as scratch:
                archive.extractall(scratch)
                _check_rows(Path(scratch), backup)
                _put_in_place(Path(scratch), folder)
    except _DAMAGE as error:
        raise InputError.at(backup, None, f"is damaged: {error}") from error
    except OSError as error:
        raise InputError.at(folder, None, f"cannot be written: {error.strerror}") from error
    if old_file := moving.move(database).old_file:
        old_file.unlink()
    return manifest


def _manifest(archive: zipfile.ZipFile, backup: Path) -> dict[str, Any]:
    try:
        with archive.open(MANIFEST) as file:
            manifest = dict(json.loads(file.read(_MAX_MANIFEST_BYTES)))
        is_newer = manifest["version"] > VERSION
        if manifest["format"] != FORMAT or not (is_newer or archive.getinfo(ROWS)):
            raise ValueError
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise InputError.at(backup, None, "is not a backup made by `arena backup`") from error
    if is_newer:
        raise InputError.at(backup, None, "is from a newer release; upgrade arena")
    for name in archive.namelist():
        if name.startswith("/") or ".." in PurePosixPath(name.replace("\\", "/")).parts:
            raise InputError.at(backup, None, f"holds a file outside the study: {name!r}")
    return manifest


def _prepare(folder: Path, size: int) -> Database:
    database = Database(folder)
    if database.path.exists() or (database.exists and not database.url):
        raise InputError.at(folder, None, "already holds a study's data; name a new folder")
    folder.mkdir(parents=True, exist_ok=True)
    database.folder.mkdir(mode=0o700, exist_ok=True)
    if size > shutil.disk_usage(database.folder).free:
        raise InputError.at(folder, None, f"has no room for {size / 1e6:,.0f} MB")
    if database.url:
        database.upgrade()
        moving.require_empty(database)
    return database


def _check_rows(scratch: Path, backup: Path) -> None:
    found = Database(scratch, Deployment.model_validate({}))
    try:
        found.upgrade()
    except InputError as error:
        raise InputError.at(backup, None, f"its database {error.problems[0].message}") from error
    finally:
        found.engine.dispose()
    found.forget_deleted()


def _put_in_place(scratch: Path, folder: Path) -> None:
    """The rows go last, so that a restore that was cut off can be repeated."""
    if not (folder / "study.yaml").exists():
        files = (path for path in scratch.rglob("*") if path.is_file())
        for path in sorted(files, key=lambda path: path.name == "study.yaml"):
            place = folder / (name := path.relative_to(scratch))
            if name.parts[0] not in ("data", MANIFEST, ".env") and not place.exists():
                place.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, place)
    (folder / RECORDS).mkdir(exist_ok=True)
    for record in (scratch / RECORDS).glob("*"):
        if not (folder / RECORDS / record.name).exists():
            record.rename(folder / RECORDS / record.name)
    (scratch / ROWS).rename(folder / ROWS)
