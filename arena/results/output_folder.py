"""Writes an export or a report into a folder, in place of an earlier one and of nothing else."""

import contextlib
import shutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import TypeVar

from arena.base.files import draft_of, only_one
from arena.base.problems import InputError
from arena.results import erasures
from arena.store.database import Database

Made = TypeVar("Made")


@dataclass(frozen=True)
class OutputFolder:
    """Keeps a hidden list of the files that it wrote, so that it can tell them from the user's.

    `recognise` finds the files of a release of the arena that kept no such list.
    """

    path: Path
    kind: str
    recognise: Callable[[Path], Iterable[Path]]

    def write(self, database: Database | None, make: Callable[[Path], Made]) -> Made:
        """`make` fills an empty folder from the database. Nothing is replaced until it is done."""
        for is_current in erasures.tries(database):
            with self._draft() as draft:
                made = make(draft)
                if is_current():
                    self._move_in(draft)
            if is_current():
                break
        return made

    def forget(self) -> None:
        """Deletes the list of written files, for a folder that is never written to again."""
        self._list.unlink()

    @contextlib.contextmanager
    def _draft(self) -> Iterator[Path]:
        """A scratch folder. Its name is fixed, so that a killed run's files get removed."""
        scratch = self.path / f".arena-{self.kind}-draft"
        with only_one(scratch / "lock", self.path, f"is already getting another {self.kind}"):
            try:
                draft = scratch / "files"
                shutil.rmtree(draft, ignore_errors=True)
                draft.mkdir()
                yield draft
            finally:
                shutil.rmtree(scratch, ignore_errors=True)

    def _move_in(self, draft: Path) -> None:
        """Moves the draft's files in, and deletes those of earlier runs that it does not have."""
        new = {path.relative_to(draft).as_posix() for path in files_in(draft)}
        old = self._written()
        for name in sorted(new - old):
            if (self.path / name).exists():
                cause = f"is in the way, and is from no {self.kind}; move it, or use another folder"
                raise InputError.at(self.path / name, None, cause)
        self._save_list(old | new)  # First, so that the next run can clean up after a crash.
        for name in old - new:
            (self.path / name).unlink(missing_ok=True)
            for folder in PurePath(name).parents[:-1]:
                with contextlib.suppress(OSError):  # It still holds something.
                    (self.path / folder).rmdir()
        for name in new:
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).replace(self.path / name)
        self._save_list(new)

    @property
    def _list(self) -> Path:
        return self.path / f".arena-{self.kind}"

    def _written(self) -> set[str]:
        if self._list.exists():
            names = self._list.read_text("utf-8").splitlines()
        else:
            names = [path.relative_to(self.path).as_posix() for path in self.recognise(self.path)]
        # The folder may have come from someone else, so no name or link may lead out of it.
        inside = self.path.resolve()
        return {name for name in names if inside in (self.path / name).resolve().parents}

    def _save_list(self, names: set[str]) -> None:
        with draft_of(self._list) as draft:
            draft.write_text("".join(f"{name}\n" for name in sorted(names)), "utf-8")


def files_in(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.rglob("*")) if path.is_file()]
