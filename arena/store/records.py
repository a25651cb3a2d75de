"""Where records are: in the folder that their call wrote to, or else in the bucket."""

import contextlib
import functools
import importlib
import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from arena.base.problems import needing_extra
from arena.catalog.settings.deployment import Deployment
from arena.record import layout
from arena.record.reader import Record, UnreadableRecord, compress, parse_record, read_file

if TYPE_CHECKING:
    from arena.store.bucket import Bucket


class Records:
    """A bucket that fails raises Outage, and never looks like a missing record."""

    def __init__(self, root: Path, deployment: Deployment) -> None:
        self.root, self._deployment = root, deployment
        self.is_shared = deployment.storage_url is not None
        self._buckets: dict[str, Bucket] = {}

    @property
    def bucket(self) -> "Bucket":
        return self.bucket_at(str(self._deployment.storage_url))

    def bucket_at(self, url: str) -> "Bucket":
        """Opens a bucket at the study's own endpoint, with the study's key."""
        from arena.store.bucket import Bucket

        if url not in self._buckets:
            self._buckets[url] = Bucket(self._deployment.model_copy(update={"storage_url": url}))
        return self._buckets[url]

    def require_library(self) -> None:
        with needing_extra("deploy", "ARENA_STORAGE_URL"):
            importlib.import_module("arena.store.bucket")

    def folder(self, call_id: str) -> Path:
        return self.root / call_id

    def held_here(self) -> list[str]:
        return [path.name for path in self.root.glob("*")]

    def read(self, call_id: str) -> Record:
        return parse_record(functools.partial(self.file, call_id))

    def file(self, call_id: str, name: str) -> bytes | None:
        content = read_file(self.folder(call_id), name)
        if content is None and self.is_shared and not self.folder(call_id).exists():
            return self.bucket.get(f"{call_id}/{name}")
        return content

    def files(self, call_id: str, with_audio: bool = True) -> dict[str, bytes]:
        """The events, and the audio in the form that it has now."""
        found = {layout.EVENTS_FILE: self.file(call_id, layout.EVENTS_FILE)}
        for name in layout.AUDIO_IN_READING_ORDER if with_audio else ():
            if (audio := self.file(call_id, name)) is not None:
                found[name] = audio
                break
        return {name: content for name, content in found.items() if content is not None}

    def upload(self, call_id: str) -> None:
        with contextlib.suppress(UnreadableRecord, OSError):  # As it is, if the disk is full.
            compress(self.folder(call_id))
        # The events go last, so that whoever finds them finds the audio too.
        for name, content in reversed(self.files(call_id).items()):
            self.bucket.put(f"{call_id}/{name}", content)

    def release(self, call_id: str) -> None:
        """Deletes the folder. Readers see it whole, or not at all."""
        leaving = self.root.with_name("leaving")
        leaving.mkdir(exist_ok=True)
        with contextlib.suppress(FileNotFoundError):
            self.folder(call_id).rename(leaving / call_id)
        for folder in leaving.iterdir():
            shutil.rmtree(folder, ignore_errors=True)

    def delete_audio(self, call_id: str) -> None:
        self._delete(call_id, keep=layout.EVENTS_FILE)

    def delete(self, call_id: str) -> None:
        self._delete(call_id, keep=None)
        # Last, since a folder is what makes this replica try again after a failure.
        with contextlib.suppress(FileNotFoundError):
            shutil.rmtree(self.folder(call_id))

    def _delete(self, call_id: str, keep: str | None) -> None:
        for path in self.folder(call_id).glob("*"):
            if path.name != keep and path.is_file():
                path.unlink(missing_ok=True)
        if self.is_shared:
            for name in {layout.EVENTS_FILE, *layout.AUDIO_IN_READING_ORDER} - {keep}:
                self.bucket.delete(f"{call_id}/{name}")
