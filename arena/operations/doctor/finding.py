"""What one check found."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    check: str
    status: Literal["ok", "warning", "failed"]
    text: str
    advice: str = ""
