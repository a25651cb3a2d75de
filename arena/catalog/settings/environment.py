"""Where keys and the operator's token come from."""

import io
import os
from pathlib import Path

from dotenv import dotenv_values

from arena.base.textfile import read_text

_MAX_BYTES = 64_000


def read_environment(study_folder: Path) -> dict[str, str]:
    """The process's variables win over the study's `.env`.

    No other `.env` is read: one in the current folder may hold another study's database and keys.
    """
    path = study_folder / ".env"
    text = read_text(path, _MAX_BYTES) if path.is_file() else ""
    in_file = dotenv_values(stream=io.StringIO(text), interpolate=False)
    return {
        name: value.strip()
        for layer in (in_file, dict[str, str | None](os.environ))
        for name, value in layer.items()
        if value and value.strip()
    }
