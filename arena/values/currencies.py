"""A region's currency, and the signs and words that stand for it."""

import functools
import re
import unicodedata

from babel import numbers
from babel.core import get_global

from arena.values.amounts import CURRENCY_MARK

_OTHER_WORDS = {
    "USD": ("buck", "american dollar", "u.s. dollar"),
    "GBP": ("quid", "pound sterling", "pounds sterling", "sterling"),
}
_PENCE = r"(?:pence|penny|pennies|p)"
_CENTS = r"(?:cents?|c|¢)"


@functools.cache
def currency_of(region: str) -> str:
    """The ISO code. A region that has two, such as Panama, counts in the first."""
    in_use = get_global("territory_currencies").get(region, ())
    return next((code for code, _, end, is_tender in in_use if is_tender and not end), "USD")


@functools.cache
def currency_sign(region: str) -> str:
    """As people there write it: "$" in Canada, and not "CA$". Without a sign, it is the code."""
    code = currency_of(region)
    sign = numbers.get_currency_symbol(code, "en")
    if unicodedata.category(sign[-1]) != "Sc":
        return f"{code} "
    return sign[-1] if code.startswith(sign[:-1]) else sign


def in_plain_units(text: str, region: str) -> str:
    """The text without the region's signs, and with "dollars" and "cents" for its units."""
    signs, major, minor = _marks(region)
    text = minor.sub(" cents ", major.sub(" dollars ", signs.sub(" ", text.lower())))
    return " ".join(text.split())


def names_another_currency(text: str, region: str) -> bool:
    """Knows only the common currencies. Text with any other is refused as no number."""
    text = text.lower()
    for marks in _marks(region):
        text = marks.sub(" ", text)
    return bool(CURRENCY_MARK.search(text))


@functools.cache
def _marks(region: str) -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    code = currency_of(region)
    name = numbers.get_currency_name(code, 1, "en")
    signs = {code, numbers.get_currency_symbol(code, "en"), currency_sign(region).strip()}
    signs |= {f"{code[:2]}$", f"{code[0]}$"} if "$" in signs else set()
    words = {name, name.split()[-1], *_OTHER_WORDS.get(code, ())}

    def one_of(forms: set[str]) -> str:
        return "|".join(re.escape(form.lower()) for form in sorted(forms, key=len, reverse=True))

    return (
        re.compile(rf"(?<![a-z])(?:{one_of(signs)})(?![a-z])"),
        re.compile(rf"(?<![a-z])(?:{one_of(words)})s?(?![a-z])"),
        re.compile(rf"(?<![a-z]){_PENCE if code == 'GBP' else _CENTS}(?![a-z$])"),
    )
