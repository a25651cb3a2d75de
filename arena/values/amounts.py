"""Quantities and sums of money, in digits or in English words."""

import re
from decimal import Decimal

from arena.values.numbers import lower_with_digits

_DIGITS = re.compile(r"-?(?:\d{1,3}(?:,\d{3})+|\d{1,15})(?:\.\d{1,9})?|-?\.\d{1,9}", re.ASCII)
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1_000, "million": 1_000_000}
_SIGN = r"[$£€]|\b(?:usd|gbp|eur)\b"
_UNIT = r"\b(?:dollars?|bucks|pounds?|euros?)\b"
_CENTS = r"\b(?:cents?|pence)\b"
CURRENCY_MARK = re.compile(f"{_SIGN}|{_UNIT}|{_CENTS}")


def parse_quantity(text: str) -> Decimal | None:
    text = lower_with_digits(text)
    if _DIGITS.fullmatch(text):
        return Decimal(text.replace(",", ""))
    if text == "half a dozen":
        return Decimal(6)
    words = [word for word in re.split(r"[ ,]+", re.sub(r"^an? ", "1 ", text)) if word != "and"]
    total, group, after_number = 0, 0, False
    for word in words:
        if word in _SCALES and (group or not total):
            group = (group or 1) * _SCALES[word]
            total, group = (total + group, 0) if _SCALES[word] >= 1000 else (total, group)
        elif re.fullmatch(r"[0-9]{1,3}", word) and not after_number:
            group += int(word)
        else:
            return None  # "2 50" may be 2.50 or 250.
        after_number = word not in _SCALES
    return Decimal(total + group) if text and words else None


def parse_money(text: str) -> Decimal | None:
    """The currency is the scenario's, so its name or sign is ignored."""
    text = re.sub(_SIGN, " ", text.lower()).strip()
    whole, *rest = re.split(_UNIT, text)
    if len(rest) > 1:
        return None
    cents = rest[0] if rest else ""
    if not rest and re.search(_CENTS, whole):
        whole, cents = "0", whole
    cents = re.sub(rf"^\s*and\b|{_CENTS}", "", cents).strip()
    major, minor = parse_quantity(whole), parse_quantity(cents or "0")
    if major is None or minor is None or not 0 <= minor < 100 or (minor and major % 1):
        return None
    amount = major + minor / 100
    return amount if amount * 100 % 1 == 0 else None


def as_number(amount: Decimal) -> int | float:
    return int(amount) if amount % 1 == 0 else float(amount)
