"""The server's log: plain lines for a terminal, or one JSON object a line."""

import contextvars
import json
import logging
import re
import traceback
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime

from arena.base.problems import Outage

# The call that the current task works on.
call: contextvars.ContextVar[str | None] = contextvars.ContextVar("call", default=None)

_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD|DATABASE_URL")
_SHORTEST_SECRET = 6
_REPEAT_SECONDS = 30
_MAX_REMEMBERED = 1000


def configure(process: str, environment: Mapping[str, str]) -> None:
    is_json = environment.get("ARENA_LOG_FORMAT") == "json"
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(process, is_json, environment))
    handler.addFilter(_RepeatFilter())
    logging.basicConfig(handlers=[handler], force=True)
    logging.captureWarnings(True)
    # Libraries stay at warnings, below which they quote what they send.
    logging.getLogger("arena").setLevel(logging.INFO if is_json else logging.WARNING)


class _Formatter(logging.Formatter):
    def __init__(self, process: str, is_json: bool, environment: Mapping[str, str]) -> None:
        super().__init__("%(message)s" if process == "web" else f"{process}: %(message)s")
        self._process, self._is_json = process, is_json
        self._secrets = [value for name, value in environment.items() if _SECRET_NAME.search(name)]

    def format(self, record: logging.LogRecord) -> str:
        if not self._is_json:
            suffix = f" (call {call.get()})" if call.get() else ""
            return hide(super().format(record) + suffix, self._secrets)
        error = record.exc_info[1] if record.exc_info else None
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "process": self._process,
            "message": hide(record.getMessage(), self._secrets),
            "call": call.get(),
            "error": error and hide(without_data(error), self._secrets),
        }
        known = {name: value for name, value in entry.items() if value}
        return json.dumps(known | getattr(record, "fields", {}))


def hide(text: str, secrets: Iterable[str]) -> str:
    """Replaces each secret, the longest first, since one secret may contain another."""
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, "[hidden]")
    return text


def without_data(error: BaseException) -> str:
    """Returns the error's traceback and type, without a message that may quote a caller."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    cause = f": {error}" if isinstance(error, OSError | Outage) else ""
    return f"{''.join(traceback.format_tb(error.__traceback__))}{type(error).__name__}{cause}"


class _RepeatFilter(logging.Filter):
    """Drops repeats of an outage's message, which would come several times a second."""

    def __init__(self) -> None:
        super().__init__()
        self._seen: dict[object, float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if record.exc_info or not getattr(record, "recurs", False):
            return True
        key = record.getMessage()
        if record.created < self._seen.get(key, 0) + _REPEAT_SECONDS:
            return False
        if len(self._seen) >= _MAX_REMEMBERED:
            self._seen.clear()
        self._seen[key] = record.created
        return True


def note_outage(error: Exception) -> None:
    logging.getLogger("arena").warning("%s", error, extra={"recurs": True})
