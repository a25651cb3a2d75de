"""A running study, which takes up valid edits of its scenarios and tools."""

import contextlib
import logging
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

from arena.catalog.study import Study, read_clips, read_scenarios, yaml_files
from arena.catalog.visibility import read_library_if_needed
from arena.grading.proof import prove
from arena.problems import Problem

log = logging.getLogger(__name__)

_LOOK_SECONDS = 1


class LiveStudy:
    def __init__(self, study: Study, on_change: Callable[[Study], None] = lambda _: None) -> None:
        self._on_change = on_change
        self.current = study
        self.problems: list[Problem] = []
        self._stamps = self._look()
        self._reading = threading.Lock()

    def refresh(self) -> None:
        with self._reading:
            self._refresh()

    def _refresh(self) -> None:
        if (stamps := self._look()) == self._stamps:
            return
        self._stamps = stamps
        reading = read_scenarios(self.current.folder, prove)
        before = {scenario.id: scenario for scenario in self.current.scenarios}
        clips = read_clips(reading, self.current.folder)
        if reading.problems:
            clips = {item.id: item for item in self.current.clips} | clips
        # A broken file cannot say which scenario it is, so none is dropped while any is broken.
        scenarios = before | reading.scenarios if reading.problems else reading.scenarios
        self.problems = reading.problems
        self.current = self.current.model_copy(
            update={"scenarios": tuple(scenarios.values()), "clips": tuple(clips.values())}
        )
        self._on_change(self.current)
        for name, scenario in scenarios.items():
            if name not in before or before[name].hash != scenario.hash:
                log.warning("New battles use version %s of %s.", scenario.hash[:8], name)
        for name in before.keys() - scenarios.keys():
            log.warning("New battles no longer use %s.", name)
        for problem in self.problems:
            log.warning("%s (The last good version stays in use.)", problem)

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        stop = threading.Event()

        def watch() -> None:
            read_library_if_needed(self.current)  # Before a participant waits for it.
            while not stop.wait(_LOOK_SECONDS):
                try:
                    self.refresh()
                except Exception:
                    log.exception("The scenarios could not be read again")

        threading.Thread(target=watch, daemon=True).start()
        try:
            yield
        finally:
            stop.set()

    def _look(self) -> dict[Path, tuple[int, int]]:
        stamps, folder = {}, self.current.folder
        files = (*yaml_files(folder / "scenarios"), *yaml_files(folder / "tool_schemas"))
        for path in (*files, *(folder / "clips").rglob("*")):
            with contextlib.suppress(OSError):  # Editors save by renaming.
                stamps[path] = (path.stat().st_mtime_ns, path.stat().st_size)
        return stamps
