"""A person's name in its parts, so that a title or the order of writing changes nothing."""

import difflib
import itertools
import re
from dataclasses import dataclass

from arena.values.spelling import code_word, words_in

_LONG_TITLES = {
    **{"mister": "mr", "missus": "mrs", "doctor": "dr", "professor": "prof", "reverend": "rev"},
    **{"madame": "madam", "father": "fr", "captain": "capt", "sergeant": "sgt", "revd": "rev"},
    **{"lieutenant": "lt", "colonel": "col"},
}
_TITLES = frozenset({"ms", "miss", "mx", "sir", "dame", *_LONG_TITLES, *_LONG_TITLES.values()})
# These are first names too, and count as titles only before a full name. Dean, Duke, Earl, King
# and Prince never do.
_TITLES_OR_NAMES = frozenset({"lord", "lady", "judge", "major", "officer", "pastor", "rabbi"})
_OF_MEN = frozenset({"mr", "sir", "lord", "fr"})
_OF_WOMEN = frozenset({"mrs", "ms", "miss", "madam", "dame", "lady"})
_SUFFIXES = {
    **dict.fromkeys(("jr", "jnr", "junior"), "jr"),
    **dict.fromkeys(("sr", "snr", "senior"), "sr"),
    **dict.fromkeys(("ii", "2nd", "second"), "ii"),
    **dict.fromkeys(("iii", "3rd", "third"), "iii"),
    **dict.fromkeys(("iv", "4th", "fourth"), "iv"),
}
_DEGREES = frozenset(
    {"phd", "md", "dds", "dmd", "dvm", "esq", "esquire", "rn", "cpa", "mba", "obe", "mbe", "cbe"}
)
_COMPANIES = frozenset({"inc", "llc", "ltd", "plc", "co"})
# "Ph.D." and "M-A-R-I-A" are one word each.
_IN_PIECES = re.compile(r"(?i)\bph\. ?d\b|(?<![\w'\u2019])[^\W\d](?:[.-][^\W\d](?![\w'\u2019]))+")
_DOUBLED = re.compile(r"(?i)\bdouble[ -]([^\W\d])\b")
_REMARK = re.compile(
    r"(?i)[(\[:;/]|\b(?:that|it|i)['\u2019][sm]\b|, double \w$| (?:n[eé]e|aka|dash) "
    r"|^(?:hi|hello|yes|under|for),? \S+ | \S+,? (?:here|speaking|please|thanks|thank you)\W*$"
    r"|\b(?:that is|i am|this is|name is|spell?(?:t|ed|ing)|as in|with(?:out)? (?:an?|no|one|two)"
    r"|(?:first|last|family|given) name|surname|hyphen|apostrophe|sorry)\b"
)
_ALIKE = 0.6


@dataclass(frozen=True)
class Name:
    titles: tuple[str, ...]
    words: tuple[str, ...]
    suffix: str

    @property
    def spelling(self) -> str:
        """A title stays where it is all that tells Mr Lopez from Mrs Lopez."""
        titles = self.titles if len(self.words) == 1 else ()
        return " ".join([*titles, *self.words, self.suffix]).strip().title()

    def may_be(self, entry: str) -> bool:
        """A quick test, which spares parsing most rows of a table."""
        letters = entry.casefold().replace(" ", "")
        return all(word in letters for word in self.words)

    def agrees_with(self, other: "Name") -> bool:
        """Either may lack a title, but a Mr is no Mrs."""
        mine, theirs = set(self.titles), set(other.titles)
        clash = (mine & _OF_MEN and theirs & _OF_WOMEN) or (mine & _OF_WOMEN and theirs & _OF_MEN)
        same_letters = "".join(self.words) == "".join(other.words)
        return same_letters and self.suffix == other.suffix and not clash


def parse_name(text: str) -> Name:
    """The text must hold a word. What stands before a comma is the surname."""
    parts = _parts(text)
    titles, suffix = _take_titles(parts), _take_suffix(parts)
    parts = [part for part in parts if part]
    if len(parts) == 2 and parts[1][0] not in _COMPANIES:
        surname, given = parts
        if len(surname) > 1 and surname[-1] in _SUFFIXES:
            suffix = _SUFFIXES[surname.pop()]
        parts = [given, surname]
        titles += _take_titles(parts)
    return Name(titles, tuple(itertools.chain(*parts)), suffix)


def name_advice(text: str) -> str | None:
    """What to do about a text that may hold more than the name, or hold it in another order."""
    in_code_words = sum(code_word(word[0]) == word for word in words_in(text) if len(word) > 1) > 2
    if _REMARK.search(text) or in_code_words or _repeats(text):
        return "holds more than a name; send the name alone and once, as it is spelt"
    parts = _parts(text)
    _take_titles(parts)
    _take_suffix(parts)
    # Forms write "LOPEZ Maria" for a surname that comes first.
    capitals = re.fullmatch(r"([A-Z]{4,}) [A-Z][a-z]+", text)
    if sum(map(bool, parts)) > 2 or (capitals and capitals[1].lower() not in _TITLES):
        return "is not a clear name; send the first name and then the surname, without commas"
    return None


def _parts(text: str) -> list[list[str]]:
    """The words between commas. A comma between letters is only a pause in spelling."""
    text = re.sub(r"(?<=\b[^\W\d]), ?(?=[^\W\d]\b(?!['\u2019]))", " ", _DOUBLED.sub(r"\1-\1", text))
    text = _IN_PIECES.sub(lambda pieces: re.sub(r"\W", "", pieces[0]), text)
    return [words for part in text.split(",") if (words := words_in(part))]


def _take_titles(parts: list[list[str]]) -> tuple[str, ...]:
    """Removes the titles. A lone word before a comma is a surname, as in "Major, Tom"."""
    titles = []
    words = parts[0]
    if len(words) > 2 and words[0] == "the" and words[1] in _TITLES:
        words.pop(0)
    while (len(words) > 1 and words[0] in _TITLES) or (
        len(words) > 2 and words[0] in _TITLES_OR_NAMES
    ):
        titles.append(words.pop(0))
    if len(parts) > 1 and len(parts[-1]) == 1 and parts[-1][0] in _TITLES and _count(parts) > 2:
        titles += parts.pop()
    return tuple(_LONG_TITLES.get(title, title) for title in titles)


def _take_suffix(parts: list[list[str]]) -> str:
    """Removes the suffix and any degrees. In a name of two words, Junior is a name."""
    suffix = ""
    while _count(parts) > 2 and (parts[-1][-1] in _DEGREES or parts[-1][-1] in _SUFFIXES):
        if parts[-1][-1] in _SUFFIXES and suffix:
            break
        suffix = _SUFFIXES.get(parts[-1].pop(), suffix)
        if parts[-1][-1:] == ["the"]:
            parts[-1].pop()
        if not parts[-1]:
            parts.pop()
    if len(parts) == 3 and len(parts[1]) == 1 and parts[1][0] in _SUFFIXES:
        suffix = _SUFFIXES[parts.pop(1)[0]]
    return suffix


def _count(parts: list[list[str]]) -> int:
    return sum(map(len, parts))


def _repeats(text: str) -> bool:
    """Whether a word is given both whole and letter by letter, as in "Lopes L-O-P-E-Z"."""
    whole: list[str] = []
    spelt = []
    words = words_in(_DOUBLED.sub(r"\1 \1", text))
    for is_letter, run in itertools.groupby(words, lambda word: len(word) == 1):
        if not is_letter:
            whole += run
        elif len(letters := "".join(run)) > 2:
            spelt.append(letters)
    candidates = [*whole, "".join(whole)]
    return any(difflib.get_close_matches(word, candidates, 1, _ALIKE) for word in spelt)
