"""Where a ledger's files are kept: in a folder beside `data/`, or in the bucket.

Both kinds of place have a folder for each study's id, and raise Outage when they fail.
"""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from arena.base.files import draft_of
from arena.base.problems import Outage
from arena.store.database import Database

_FOLDER = "ledger"


class InFolder:
    def __init__(self, study_folder: Path, study_id: str) -> None:
        self.location = str(study_folder.resolve())
        self._folder = Path(self.location, _FOLDER, study_id)
        # Copying a file gives it a new change time. `mark-time` holds the original's of `mark`.
        self._mark, self._mark_time = self._folder / "mark", self._folder / "mark-time"

    def names(self) -> set[str]:
        with self._noticing_outages():
            return {path.stem for path in self._folder.glob("*.json")}

    def get(self, name: str) -> bytes:
        with self._noticing_outages():
            return (self._folder / f"{name}.json").read_bytes()

    def put(self, name: str, content: bytes) -> None:
        with self._noticing_outages():
            if not self._folder.exists():
                self._folder.parent.mkdir(mode=0o700, exist_ok=True)
                (self._folder.parent / ".gitignore").write_text("*\n")
                self._folder.mkdir(exist_ok=True)
            with draft_of(self._folder / f"{name}.json") as draft, draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if os.name == "posix":  # Or a power cut could lose the file's name.
                folder = os.open(self._folder, os.O_RDONLY)
                try:
                    os.fsync(folder)
                finally:
                    os.close(folder)

    def is_copy(self) -> bool:
        """Whether the folder was put back from a copy, and so may lack later entries."""
        try:
            return self._mark_time.read_bytes() != b"%d" % self._mark.stat().st_ctime_ns
        except OSError:
            return True

    def mark_as_original(self) -> None:
        if self.is_copy():
            with self._noticing_outages():
                self._mark.touch()
                self._mark_time.write_bytes(b"%d" % self._mark.stat().st_ctime_ns)

    @contextlib.contextmanager
    def _noticing_outages(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise Outage(f"The ledger in {self._folder} failed: {error.strerror}.") from error


class InBucket:
    def __init__(self, database: Database, location: str, study_id: str) -> None:
        self.location, self._records = location.rstrip("/"), database.records
        self._folder = f"{_FOLDER}/{study_id}/"

    def names(self) -> set[str]:
        if not self._records.is_shared:
            raise Outage(f"The ledger at {self.location} needs ARENA_STORAGE_URL.")
        names = self._records.bucket_at(self.location).names(self._folder)
        return {name.removesuffix(".json") for name in names if name.endswith(".json")}

    def get(self, name: str) -> bytes:
        return self._records.bucket_at(self.location).get(f"{self._folder}{name}.json") or b""

    def put(self, name: str, content: bytes) -> None:
        self._records.bucket_at(self.location).put(f"{self._folder}{name}.json", content)


Place = InFolder | InBucket


def own_place(database: Database, study_id: str) -> Place:
    location = database.deployment.storage_url or database.folder.parent
    return place_at(database, str(location), study_id)


def place_at(database: Database, location: str, study_id: str) -> Place:
    if location.startswith("s3://"):
        return InBucket(database, location, study_id)
    return InFolder(Path(location), study_id)
