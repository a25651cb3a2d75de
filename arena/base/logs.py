"""The server's log: plain lines for a terminal, or one JSON object a line."""

import contextvars
import json
import logging
import re
import traceback
from collections.abc import Mapping
from datetime import UTC, datetime

from arena.base.problems import Outage

# The call that the current task works on.
call: contextvars.ContextVar[str | None] = contextvars.ContextVar("call", default=None)

_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD|DATABASE_URL")
_SHORTEST_SECRET = 6
_REPEAT_SECONDS, _MAX_REMEMBERED = 30, 1000


def configure(process: str, environment: Mapping[str, str]) -> None:
    is_json = environment.get("ARENA_LOG_FORMAT") == "json"
    handler = logging.StreamHandler()
    handler.setFormatter(_Lines(process, is_json, environment))
    handler.addFilter(_Unrepeated())
    logging.basicConfig(handlers=[handler], force=True)
    logging.captureWarnings(True)
    # Libraries stay at warnings, below which they quote what they send.
    logging.getLogger("arena").setLevel(logging.INFO if is_json else logging.WARNING)


class _Lines(logging.Formatter):
    def __init__(self, process: str, is_json: bool, environment: Mapping[str, str]) -> None:
        super().__init__("%(message)s" if process == "web" else f"{process}: %(message)s")
        self._process, self._is_json = process, is_json
        secrets = (value for name, value in environment.items() if _SECRET_NAME.search(name))
        self._secrets = sorted((s for s in secrets if len(s) >= _SHORTEST_SECRET), key=len)

    def format(self, record: logging.LogRecord) -> str:
        if not self._is_json:
            return self._hide(super().format(record) + f" (call {call.get()})" * bool(call.get()))
        error = record.exc_info[1] if record.exc_info else None
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "process": self._process,
            "message": self._hide(record.getMessage()),
            "call": call.get(),
            "error": error and self._hide(without_data(error)),
        }
        known = {name: value for name, value in entry.items() if value}
        return json.dumps(known | getattr(record, "fields", {}))

    def _hide(self, text: str) -> str:
        for secret in reversed(self._secrets):
            text = text.replace(secret, "[hidden]")
        return text


def without_data(error: BaseException) -> str:
    """Where it was raised, and its type. Its message may quote what someone said."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    cause = f": {error}" if isinstance(error, OSError | Outage) else ""
    return f"{''.join(traceback.format_tb(error.__traceback__))}{type(error).__name__}{cause}"


class _Unrepeated(logging.Filter):
    """An outage is met again several times a second."""

    def __init__(self) -> None:
        super().__init__()
        self._seen: dict[object, float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if record.exc_info or not getattr(record, "recurs", False):
            return True
        if record.created < self._seen.get(key := record.getMessage(), 0) + _REPEAT_SECONDS:
            return False
        if len(self._seen) >= _MAX_REMEMBERED:
            self._seen.clear()
        self._seen[key] = record.created
        return True


def note_outage(error: Exception) -> None:
    logging.getLogger("arena").warning("%s", error, extra={"recurs": True})
