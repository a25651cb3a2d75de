"""One spelling for each value of a declared kind, so that equal values compare equal."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date, time
from typing import Literal, get_args

import phonenumbers

from arena.values.dates import MONTHS, WEEKDAYS, parse_date
from arena.values.numbers import with_digits
from arena.values.times import parse_time

Kind = Literal["text", "date", "time", "phone", "name", "code"]
KINDS: tuple[Kind, ...] = get_args(Kind)


@dataclass(frozen=True)
class Locale:
    """What "11 March", "3/11" and a phone number without a country code mean."""

    today: date
    region: str

    @property
    def month_first(self) -> bool:
        return self.region == "US"


def normalise(kind: Kind, text: str, locale: Locale) -> str:
    """Raises ValueError, worded for whoever gave the value, if it is not of that kind."""
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    match kind:
        case "date":
            if day := parse_date(text, locale.today, locale.month_first):
                return day.isoformat()
            raise ValueError("is not a calendar date; write it as YYYY-MM-DD")
        case "time":
            if clock := parse_time(text):
                return f"{clock:%H:%M}"
            raise ValueError("is not a time of day; write it as HH:MM")
        case "phone":
            return _phone(text, locale.region)
        case "name" | "code":
            words = re.findall(r"[^\W_]+", fold(re.sub("['\u2019]", "", text)))
            if not words:
                raise ValueError(f"is not a {kind}")
            return " ".join(words).title() if kind == "name" else "".join(words).upper()
        case "text":
            return text


def fold(text: str) -> str:
    """Lower case, without the accents of Latin letters."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))


def display(kind: Kind, text: str, locale: Locale) -> str:
    """The value as a person would like to read it."""
    value = normalise(kind, text, locale)
    match kind:
        case "date":
            day = date.fromisoformat(value)
            return f"{WEEKDAYS[day.weekday()]} {day.day} {MONTHS[day.month - 1]} {day.year}"
        case "time":
            clock = time.fromisoformat(value)
            minutes = f":{clock:%M}" if clock.minute else ""
            return f"{clock.hour % 12 or 12}{minutes} {'am' if clock.hour < 12 else 'pm'}"
        case _:
            return text


def _phone(text: str, region: str) -> str:
    try:
        number = phonenumbers.parse(with_digits(text), region)
    except phonenumbers.NumberParseException as error:
        raise ValueError("is not a phone number") from error
    # Fictional numbers are not assigned to anyone, so only the length is checked.
    whole = phonenumbers.ValidationResult.IS_POSSIBLE
    if phonenumbers.is_possible_number_with_reason(number) != whole:
        raise ValueError("is not a complete phone number")
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
