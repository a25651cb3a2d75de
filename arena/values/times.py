"""Finds times of day in English text."""

import re
from datetime import time

from arena.values.numbers import lower_with_digits

_CLOCK = re.compile(
    r"(?<![\d:.-])(?P<hour>\d\d?)(?:(?P<mark>[:.h -]?)(?P<minute>[0-5]\d)(?::00(?:\.0+)?)?z?)?"
    r"(?![:.-]?\d)(?P<oclock> ?o'? ?clock)?"
    r"(?:,? ?(?P<half>[ap])\.? ?m\b\.?| (?:in the|at) (?P<part>morning|afternoon|evening|night))?"
)
_FRACTION = re.compile(r"\b(half|quarter) (past|after|to) (\d\d?)\b(?::00)?(?: ?([ap])\.?m\b)?")
_TIME_FOLLOWS = re.compile(r"\b(at|around|about|by|until|after|before) $")


def parse_time(text: str) -> time | None:
    """The time that the whole text spells out. Without am or pm, the clock has 24 hours."""
    match = _CLOCK.fullmatch(_plain(text))
    if not match or not (match["minute"] or match["half"] or match["part"]):
        return None
    return next(iter(_readings(match)), None)


def find_times(text: str, expected: bool = False) -> list[list[time]]:
    """Each time in running speech, with its possible readings: "3:30" may be morning or not.

    A bare number counts only when a time is `expected`, as in the answer to "What time?".
    """
    text = _plain(text)
    found = []
    for match in _CLOCK.finditer(text):
        marked = match["half"] or match["part"] or match["oclock"] or match["mark"] in (":", ".")
        is_ordinal = re.match(r"st|nd|rd|th", text[match.end() :])
        hinted = expected or _TIME_FOLLOWS.search(text[: match.start()])
        if (marked or (hinted and not is_ordinal)) and (readings := _readings(match)):
            found.append(readings)
    return found


def _plain(text: str) -> str:
    text = lower_with_digits(text)
    text = re.sub(r"\b(12 )?(noon|midday)\b", "12:00 pm", text)
    text = re.sub(r"\b(12 )?midnight\b", "12:00 am", text)
    text = re.sub(r"(?<![\d,] )\b(\d\d?) 0 (\d)\b(?! \d)", r"\1:0\2", text)  # "three oh five"
    return _FRACTION.sub(_clock_from_fraction, text)


def _clock_from_fraction(match: re.Match[str]) -> str:
    minutes, hour = 30 if match[1] == "half" else 15, int(match[3])
    half = match[4] or ""
    if match[2] == "to":
        half = {"a": "p", "p": "a"}.get(half, "") if hour == 12 else half
        hour, minutes = hour - 1 or 12, 60 - minutes
    return f"{hour}:{minutes} {half}m" if half else f"{hour}:{minutes}"


def _readings(match: re.Match[str]) -> list[time]:
    hour, minute = int(match["hour"]), int(match["minute"] or 0)
    small_hours = match["part"] == "night" and (hour == 12 or hour < 6)
    morning = match["half"] == "a" or match["part"] == "morning" or small_hours
    if hour > 23 or (morning and hour > 12):
        return []
    if match["half"] or match["part"]:
        return [time(hour % 12 + (0 if morning else 12), minute)]
    if 1 <= hour <= 11 and not match["hour"].startswith("0"):
        return [time(hour, minute), time(hour + 12, minute)]
    return [time(hour, minute)]
