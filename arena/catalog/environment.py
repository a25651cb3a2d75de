"""Where keys and the operator's token come from."""

import io
import os
from pathlib import Path

from dotenv import dotenv_values

from arena.textfile import read_text

_MAX_BYTES = 64_000


def read_environment(study_folder: Path) -> dict[str, str]:
    """The process's variables win over the study's `.env`, and that over the current folder's."""
    layers: list[dict[str, str | None]] = [
        dotenv_values(stream=io.StringIO(read_text(path, _MAX_BYTES)), interpolate=False)
        for path in (Path(".env"), study_folder / ".env")
        if path.is_file()
    ]
    return {
        name: value.strip()
        for layer in (*layers, dict[str, str | None](os.environ))
        for name, value in layer.items()
        if value and value.strip()
    }
