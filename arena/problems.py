"""How bad input is reported: file, line and cause."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Problem:
    file: str
    line: int | None
    message: str

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}, line {self.line}"
        return f"{place}: {self.message}"


class InputError(Exception):
    """Input that the user can mend. Commands print it and exit with status 2."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__("\n".join(map(str, problems)))
        self.problems = problems

    @classmethod
    def at(cls, file: Path | str, line: int | None, message: str) -> "InputError":
        return cls(Problem(str(file), line, message))
