"""Where the shipped `scenarios/`, `clips/`, `tool_schemas/` and `web/` are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
_BUNDLED = _PACKAGE / "bundled"

# The wheel carries them inside the package, and a checkout beside it.
SHIPPED = _BUNDLED if _BUNDLED.is_dir() else _PACKAGE.parent
