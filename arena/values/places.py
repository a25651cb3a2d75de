"""The names of countries and of the states of the USA."""

import functools

import babel

from arena.values.spelling import address_words

_STATES = (
    "AL Alabama, AK Alaska, AZ Arizona, AR Arkansas, CA California, CO Colorado, CT Connecticut, "
    "DE Delaware, DC District of Columbia, FL Florida, GA Georgia, HI Hawaii, ID Idaho, "
    "IL Illinois, IN Indiana, IA Iowa, KS Kansas, KY Kentucky, LA Louisiana, ME Maine, "
    "MD Maryland, MA Massachusetts, MI Michigan, MN Minnesota, MS Mississippi, MO Missouri, "
    "MT Montana, NE Nebraska, NV Nevada, NH New Hampshire, NJ New Jersey, NM New Mexico, "
    "NY New York, NC North Carolina, ND North Dakota, OH Ohio, OK Oklahoma, OR Oregon, "
    "PA Pennsylvania, PR Puerto Rico, RI Rhode Island, SC South Carolina, SD South Dakota, "
    "TN Tennessee, TX Texas, UT Utah, VT Vermont, VA Virginia, WA Washington, WV West Virginia, "
    "WI Wisconsin, WY Wyoming"
)
_SHORT_STATES = (
    "AL Ala, AZ Ariz, AR Ark, CA Calif, CO Colo, CT Conn, DE Del, FL Fla, IL Ill, IN Ind, KS Kan, "
    "MA Mass, MI Mich, MN Minn, MS Miss, MT Mont, NE Neb, NV Nev, OK Okla, OR Ore, PA Penn, "
    "TN Tenn, TX Tex, WA Wash, WV W Va, WI Wis, WY Wyo"
)
_OTHER_COUNTRY_NAMES = {
    "US": ("US", "U.S.", "USA", "U.S.A.", "United States of America"),
    "GB": ("UK", "U.K.", "GB", "Great Britain", "England", "Scotland", "Wales", "Northern Ireland"),
}

Words = tuple[str, ...]


@functools.cache
def states(region: str) -> dict[Words, str]:
    """Each state's code, by each way of writing the state."""
    listed = f"{_STATES}, {_SHORT_STATES}".split(", ") if region == "US" else []
    pairs = [state.split(" ", 1) for state in listed]
    return {
        tuple(address_words(form)): code.lower()
        for code, name in pairs
        for form in (code, ".".join(code), name)
    }


@functools.cache
def country_names(region: str) -> frozenset[Words]:
    name = babel.Locale("en").territories.get(region, region)
    names = (name, *_OTHER_COUNTRY_NAMES.get(region, ()))
    return frozenset(tuple(address_words(name)) for name in names)
