"""Reads a tool call's arguments, which most providers send as JSON text."""

import contextlib
import json
from typing import Any


def parse_arguments(given: Any) -> Any:
    """Text that is no JSON stays as it is, so that the attempt is recorded and refused."""
    if given is None or given == "":
        return {}
    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(given) if isinstance(given, str) else given
    return given
