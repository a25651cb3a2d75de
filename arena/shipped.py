"""Where the shipped `scenarios/`, `clips/`, `tool_schemas/` and `web/` are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent

# The wheel carries them inside the package, and a checkout beside it.
SHIPPED = _PACKAGE if (_PACKAGE / "scenarios").is_dir() else _PACKAGE.parent
