"""Puts parameters, values and tool results into words that a voice can say."""

import contextlib
import re
from datetime import date
from typing import Any

import phonenumbers

from arena.values.dates import MONTHS, WEEKDAYS
from arena.values.evidence import Schema, kind_of
from arena.values.kinds import Locale, display
from arena.values.numbers import ordinal

_MAX_LISTED = 6


def plain(identifier: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", identifier).lower()


def label(name: str, schema: Schema) -> str:
    words = plain(name)
    return f"{words} number" if kind_of(schema) == "phone" and "number" not in words else words


def question(name: str, schema: Schema) -> str:
    if "enum" in schema:
        choices = listed([plain(str(choice)) for choice in schema["enum"]], "or")
        return f"Which {label(name, schema)} would you like? It can be {choices}."
    if schema.get("type") == "boolean":
        return f"Is it a yes or a no for {label(name, schema)}?"
    if kind_of(schema) in ("date", "time"):
        return f"What {label(name, schema)} would you like?"
    return f"What is the {label(name, schema)}?"


def spoken_value(schema: Schema, value: Any, locale: Locale) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return listed(
            [spoken_value(schema.get("items", {}), item, locale) for item in value], "and"
        )
    if isinstance(value, dict):
        return ", ".join(f"{plain(k)} {spoken_value({}, v, locale)}" for k, v in value.items())
    if kind_of(schema) == "code":
        return " ".join(str(value))
    return speakable(str(value), locale)


def spoken_result(result: dict[str, Any], known: dict[str, Any], locale: Locale) -> str:
    """Leaves out what the caller knows already, because it was an argument."""
    if "error" in result:
        return f"Sorry. {speakable(str(result['error']), locale).rstrip('.')}."
    sentences = []
    for name, value in result.items():
        if value in known.values():
            continue
        if name == "status" and isinstance(value, str):
            sentences.append(f"It is {plain(value)}.")
        elif value in ([], None, ""):
            sentences.append(f"There are no {plain(name)}.")
        else:
            verb = "are" if isinstance(value, list) else "is"
            value = value[:_MAX_LISTED] if isinstance(value, list) else value
            sentences.append(f"The {plain(name)} {verb} {spoken_value({}, value, locale)}.")
    return " ".join(sentences)


def speakable(text: str, locale: Locale) -> str:
    """Rewrites the machine's dates, times and phone numbers, which a voice would garble."""

    def day(match: re.Match[str]) -> str:
        with contextlib.suppress(ValueError):
            d = date.fromisoformat(match[0])
            return f"{WEEKDAYS[d.weekday()]}, {MONTHS[d.month - 1]} {ordinal(d.day)}"
        return match[0]

    def phone(match: re.Match[str]) -> str:
        with contextlib.suppress(phonenumbers.NumberParseException):
            number = phonenumbers.parse(match[0], locale.region)
            national = phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.NATIONAL)
            return ", ".join(" ".join(group) for group in re.findall(r"\d+", national))
        return match[0]

    text = re.sub(r"\b\d{4}-\d\d-\d\d\b", day, text)
    text = re.sub(r"\+\d{8,15}\b|\b\d{3}-\d{3}-\d{4}\b", phone, text)
    clock = r"\b(?:[01]\d|2[0-3]):[0-5]\d\b(?! ?[AaPp]\.?[Mm]\b)"
    text = re.sub(clock, lambda match: display("time", match[0], locale).upper(), text)
    return text.replace("_", " ")


def listed(items: list[str], conjunction: str) -> str:
    return (
        f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else "".join(items)
    )


def read_back(name: str, schema: Schema, value: Any, locale: Locale) -> str:
    words = spoken_value(schema, value, locale)
    speaks_for_itself = "enum" in schema or name in ("date", "time") or kind_of(schema) == "name"
    return words if speaks_for_itself else f"{label(name, schema)} {words}"
