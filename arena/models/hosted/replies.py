"""Finds the JSON in a language model's reply. Models wrap it in fences, or think aloud first."""

import contextlib
import json
import re
from collections.abc import Iterator
from typing import Any

_MAX_CHARACTERS = 20_000


def without_thinking(text: str) -> str:
    return text.rpartition("</think>")[2][-_MAX_CHARACTERS:]


def objects_with(key: str, text: str) -> Iterator[dict[str, Any]]:
    text = without_thinking(text)
    for start in re.finditer(r'\{\s*"', text):
        with contextlib.suppress(ValueError, RecursionError):
            found, _ = json.JSONDecoder(strict=False).raw_decode(text, start.start())
            if key in found:
                yield found
