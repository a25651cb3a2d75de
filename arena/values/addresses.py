"""A street address in its parts, so that their order and short forms change nothing."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from arena.values.amounts import parse_quantity
from arena.values.numbers import NUMBER_WORD, ordinal, with_digits
from arena.values.places import Words, country_names, states
from arena.values.spelling import address_words, joined, words_in

_LONG_FORMS = {
    **{"av": "avenue", "pkwy": "parkway", "hwy": "highway", "cir": "circle", "sq": "square"},
    **{"ter": "terrace", "terr": "terrace", "trl": "trail", "cres": "crescent", "cl": "close"},
    **{"gdns": "gardens", "plz": "plaza", "expy": "expressway", "fwy": "freeway", "rte": "route"},
    **{"aly": "alley", "hts": "heights", "mt": "mount", "ft": "fort", "wy": "way"},
    **{"ne": "northeast", "nw": "northwest", "se": "southeast", "sw": "southwest"},
    **{"jr": "junior", "nyc": "new york"},
}
# "St" and "Dr" have two meanings each. Their place in the address tells which.
_BEFORE_A_NAME = {"street": "saint", "drive": "doctor"}
_AFTER_A_NAME = {title: street for street, title in _BEFORE_A_NAME.items()}
_STREETS = frozenset(
    words_in(
        "street avenue road lane drive court boulevard place way parkway circle square terrace "
        "trail crescent close gardens plaza alley broadway"
    )
)
_NUMBERED = frozenset({"highway", "hwy", "route", "rte", "box"})
_DIRECTIONS = frozenset({"north", "south", "east", "west"})
_UNITS = {
    **dict.fromkeys(("apartment", "apt", "flat"), "apartment"),
    **dict.fromkeys(("suite", "ste"), "suite"),
    **dict.fromkeys(("floor", "fl", "flr"), "floor"),
    **dict.fromkeys(("building", "bldg"), "building"),
    **dict.fromkeys(("room", "rm"), "room"),
    "unit": "unit",
}
_SAME_UNIT = ({"unit", "apartment"}, {"unit", "suite"}, {"unit", "room"})
_UNIT = re.compile(
    rf"\b(?P<kind>{'|'.join(_UNITS)})(?: (?:unit|number|no))* "
    r"(?P<id>\d{1,4} (?![nsew] [a-z])[a-z]"  # "4 B", but not the start of "4 N Oak".
    r"|[a-z] \d{1,4}(?! [a-z]+ [a-z])"  # "B 4", unless a street follows.
    r"|[a-z]?\d{1,4}[a-z]?|[a-z])\b"
)
_FLOOR = re.compile(r"\b(?:on )?(?:the )?(\d+)(?:st|nd|rd|th) (?:floor|flr|fl(?! \d{5}))\b")
_HOUSE = re.compile(r"\d+[a-z]?")
_STREET_LINE = re.compile(
    rf"\b(\d+[a-z]? (?:[a-z]+ |\d+[a-z]{{2}} ){{1,4}}?(?:{'|'.join(_STREETS)})"
    rf"(?: (?:{'|'.join(_DIRECTIONS)}))?)\b"
)
_POSTCODE = re.compile(
    r"(?: (?:zip|postal|post|code|postcode))*"
    r" ([a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}|\d{5}(?: ?\d{4})?)\b"
)
_SPELT_POSTCODE = re.compile(r"\b[a-z](?: ?[a-z])? ?\d(?: ?[a-z\d])? \d [a-z] [a-z]$")
# "2/221 Baker Street" and "4B-33 Cedar Road", but not "12-14 Oak Street".
_UNIT_BEFORE_HOUSE = re.compile(r"(?i)^(?:(\d+[a-z]?)/|(\d+[a-z])-)(?=\d+[a-z]? [a-z])")
_FILLERS = frozenset({"at", "in", "on", "number", "no", "zip", "code", "postcode"})
_SPOKEN = rf"(?:{NUMBER_WORD}|hundred|thousand)"
_SPOKEN_NUMBER = re.compile(
    rf"(?i)\b{NUMBER_WORD}(?:(?:[ -]|(?<=hundred) and |(?<=thousand) and )"
    rf"(?:{_SPOKEN}|oh|double)\b)*\b"
)
_ENDS_IN_ORDINAL = re.compile(r"(.*?)(\d+)(?:st|nd|rd|th)")
_REMARK = re.compile(r"\b(?:thats|that is|its|address is|spell?(?:t|ed)|as in|i live|sorry)\b")


@dataclass(frozen=True)
class Address:
    words: Words  # The house number, street and town.
    units: tuple[tuple[str, str], ...]
    state: str
    postcode: str

    @property
    def spelling(self) -> str:
        units = [f"{'apartment' if kind == 'unit' else kind} {id_}" for kind, id_ in self.units]
        ends = (at + 1 for at, word in enumerate(self.words) if at > 1 and word in _STREETS)
        end = next(ends, len(self.words))
        words = [*self.words[:end], *units, *self.words[end:], self.state, self.postcode]
        return " ".join(filter(None, words)).title()

    def may_be(self, entry: str) -> bool:
        """A quick test, which spares parsing most rows of a table."""
        if house := re.match(r"\d+", " ".join(self.words)):
            return house[0] in re.findall(r"\d+", entry)
        return not entry[:1].isdigit() and any(word in entry.casefold() for word in self.words)

    def agrees_with(self, other: "Address") -> bool:
        """ "Unit 4" and "#4" may be an apartment or a suite. A ZIP code may lack its last four."""
        same_units = len(self.units) == len(other.units) and all(
            my_id == their_id and (mine == theirs or {mine, theirs} in _SAME_UNIT)
            for (mine, my_id), (theirs, their_id) in zip(self.units, other.units, strict=True)
        )
        short, long = sorted((self.postcode, other.postcode), key=len)
        same_postcode = short == long or (short.isdigit() and short == long[:5])
        same_street = joined(" ".join(self.words)) == joined(" ".join(other.words))
        return same_street and same_units and same_postcode and self.state == other.state


def parse_address(text: str, region: str) -> Address:
    parts, units = _parts(text)
    parts = [part for part in parts if tuple(part) not in country_names(region)] or parts
    # The part with the house number comes first, wherever it was written.
    first = next((part for part in parts if _starts_with_house(part)), [])
    words = [word for part in sorted(parts, key=lambda part: part is not first) for word in part]
    postcode = _take_postcode(words)
    _take_last(words, country_names(region))
    # A street may have a state's name, and "Ct" is a court as well as Connecticut.
    is_past_street = postcode or not (_STREETS | _NUMBERED).isdisjoint(words[1:-2])
    state = _take_last(words, states(region)) if is_past_street else None
    return Address(_street_and_town(words), units, states(region).get(state or (), ""), postcode)


def address_advice(text: str) -> str | None:
    """What to do about a text that may hold more than the address, or be read in two ways."""
    if re.search(r"[(\[]", text) or _REMARK.search(" ".join(words_in(text))):
        return "holds more than an address; send the address alone and once"
    parts, _ = _parts(text)
    # "Forty second street" may be 40 Second Street, and "suite four twelve Oak Road" 12 Oak Road.
    spoken = (with_digits(run) for run in _SPOKEN_NUMBER.findall(text))
    has_house = any(map(_starts_with_house, parts))
    unclear = r"\d [2-9][1-9][a-z]" if has_house else r"\d [\dht]|\d\d[a-z]"
    if any(re.search(unclear, run) for run in spoken):
        return "has numbers that can be read in two ways; write them in digits"
    return None


def _parts(text: str) -> tuple[list[list[str]], tuple[tuple[str, str], ...]]:
    """The words between commas, and apart from them each apartment, suite or floor."""
    text = _SPOKEN_NUMBER.sub(lambda run: _in_digits(run[0]), text)
    text = re.sub(r"^# ?(?=\d+\w? [^\W\d])", "", text).replace("#", " unit ")
    text = _UNIT_BEFORE_HOUSE.sub(lambda unit: f"unit {unit[1] or unit[2]}, ", text)
    parts: list[list[str]] = []
    units = []
    for part in text.split(","):
        plain = _FLOOR.sub(r"floor \1", " ".join(words_in(part)))
        plain = _SPELT_POSTCODE.sub(lambda code: code[0].replace(" ", ""), plain)
        is_bare_number = re.fullmatch(r"(number |no )?\d{1,3}[a-z]?", plain)
        if is_bare_number and any(map(_starts_with_house, parts)):
            plain = f"unit {plain}"
        units += [(_UNITS[u["kind"]], u["id"].replace(" ", "")) for u in _UNIT.finditer(plain)]
        words = address_words(_UNIT.sub(" ", plain))
        while len(words) > 1 and words[0] in _FILLERS and not parts:
            words.pop(0)
        # Without commas too, the street is told from a house's name or a town before it.
        pieces = [" ".join(words)]
        if not pieces[0][:1].isdigit():
            pieces = _STREET_LINE.split(pieces[0], maxsplit=1)
        parts += filter(None, map(str.split, pieces))
    return parts, tuple(sorted(units, key=lambda unit: unit[::-1]))


def _in_digits(spoken: str) -> str:
    """ "One twenty" and "one hundred twenty" are both 120."""
    digits = with_digits(spoken.replace("-", " ")).lower()
    if last := _ENDS_IN_ORDINAL.fullmatch(digits):
        if re.search(r"hundred( and)? $", last[1]) and (whole := parse_quantity(last[1] + last[2])):
            return ordinal(int(whole))
        # "Twelve Fifth Avenue" has a house number, and then the street's.
        return f"{_in_digits(last[1].strip())} {ordinal(int(last[2]))}" if last[1] else digits
    if re.fullmatch(r"[\d ]+", digits):
        return digits.replace(" ", "")
    return str(parse_quantity(digits) or digits)


def _starts_with_house(words: list[str]) -> bool:
    return len(words) > 1 and bool(_HOUSE.fullmatch(words[0])) and not words[1].isdigit()


def _take_last(words: list[str], names: Collection[Words]) -> Words | None:
    """Removes the longest of `names` that ends the address, and leaves two words at least."""
    for start in range(2, len(words)):
        if (name := tuple(words[start:])) in names:
            del words[start:]
            return name
    return None


def _take_postcode(words: list[str]) -> str:
    """Removes the postcode from `words`, but not a house number of five digits."""
    text = " ".join(words)
    if not (found := _POSTCODE.search(text)):
        return ""
    words[:] = (text[: found.start()] + text[found.end() :]).split()
    return found[1].replace(" ", "")


def _street_and_town(words: list[str]) -> Words:
    words = [_LONG_FORMS.get(word, _AFTER_A_NAME.get(word, word)) for word in words]
    text = " ".join(word for word in words if word not in _FILLERS or word == words[0])
    text = text.replace("new york city", "new york").replace("post office box", "po box")
    text = re.sub(r"\b(north|south) (east|west)\b", r"\1\2", text)
    text = re.sub(rf"^(\d+) ([a-z])\b(?! (?:{'|'.join(_STREETS)})\b)", r"\1\2", text)  # "221 B"
    text = re.sub(r"(?<= )\d+(?= (?:street|avenue)(?: |$))", lambda n: ordinal(int(n[0])), text)
    # "Oak Street 12" is 12 Oak Street, but "County Road 12" is a road.
    text = re.sub(r"^(\D+ (?:street|avenue|lane|drive)) (\d+[a-z]?)\b", r"\2 \1", text)
    words = text.split()
    for index in range(len(words) - 1):
        before = words[index - 1] if index else "0"
        begins_a_name = bool(_HOUSE.fullmatch(before)) or before in _STREETS
        if begins_a_name and words[index + 1] not in _DIRECTIONS:
            words[index] = _BEFORE_A_NAME.get(words[index], words[index])
    return tuple(words)
