"""The answers of a manifest's runs, by the hash of what was asked: an append-only file."""

import json
import os
from contextlib import AbstractContextManager
from dataclasses import asdict
from pathlib import Path

from pydantic import TypeAdapter

from arena.base.files import only_one, writing_into
from arena.base.problems import InputError
from arena.judges.protocol import Answer

FORMAT_VERSION = 1
_ANSWER = TypeAdapter(Answer)


class AnswerLog:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._answers: dict[str, Answer] = {}
        whole, end, torn = (path.read_bytes() if path.exists() else b"").rpartition(b"\n")
        for number, line in enumerate(whole.splitlines(), start=1):
            try:
                entry = json.loads(line)
                if entry["version"] > FORMAT_VERSION:
                    raise InputError.at(path, number, "is from a newer release; upgrade arena")
                self._answers[entry["key"]] = _ANSWER.validate_python(entry)
            except (ValueError, KeyError, TypeError, RecursionError) as error:
                advice = "remove this line, and its question is asked again"
                raise InputError.at(path, number, f"is damaged; {advice}") from error
        if torn:  # By a crash. The next answer must start on a line of its own.
            os.truncate(path, len(whole + end))

    def get(self, key: str) -> Answer | None:
        return self._answers.get(key)

    def put(self, key: str, answer: Answer) -> None:
        entry = {"version": FORMAT_VERSION, "key": key} | asdict(answer)
        with writing_into(self._path.parent), self._path.open("ab") as file:
            file.write(f"{json.dumps(entry)}\n".encode())
            file.flush()
            os.fsync(file.fileno())
        self._answers[key] = answer


def only_run_in(folder: Path) -> AbstractContextManager[None]:
    """Refuses a second run in the folder, which would pay for the same answers twice."""
    return only_one(folder / "judge.lock", folder, "is in use by another judge's run")
