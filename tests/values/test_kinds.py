from datetime import date

import pytest

from arena.values.kinds import Locale, normalise

US = Locale(date(2027, 3, 8), "US")


@pytest.mark.parametrize(
    ("kind", "value", "spellings"),
    [
        ("date", "2027-03-11", ["March 11", "Thursday, 11th of March 2027", "3/11/2027"]),
        ("time", "15:30", ["3:30 PM", "3.30 p.m.", "15:30:00", "half past three pm", "1530"]),
        ("time", "09:00", ["9:00", "9 am", "09:00:00.000Z"]),
        ("phone", "+14155550134", ["(415) 555-0134", "1 415 555 0134", "415.555.0134"]),
        ("name", "Maria Lopez", ["  maría  LÓPEZ", "Maria Lopez."]),
        ("code", "A1", ["a1", "A-1", "a 1"]),
    ],
)
def test_each_spelling_gives_the_one_value(kind, value, spellings):
    assert {normalise(kind, text, US) for text in [value, *spellings]} == {value}


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("date", "Friday, March 11"),
        ("date", "2027-02-30"),
        ("time", "25:00"),
        ("time", "3"),
        ("phone", "555-0134"),
        ("name", "..."),
    ],
)
def test_what_is_unclear_is_refused(kind, text):
    with pytest.raises(ValueError, match="is not a"):
        normalise(kind, text, US)


def test_the_region_decides_the_order_of_day_and_month():
    assert normalise("date", "11/3/2027", Locale(US.today, "GB")) == "2027-03-11"


@pytest.mark.parametrize(
    "text",
    [
        "120 N Oak St #3",
        "one twenty north oak street, unit three",
        "one hundred and twenty N. Oak St Apt #3",
    ],
)
def test_addresses(text):
    assert normalise("address", text, US) == "120 North Oak Street Apartment 3"


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        ("time", "quarter to noon", "11:45"),
        ("time", "quarter to midnight", "23:45"),
        ("time", "quarter past noon", "12:15"),
        ("time", "12 at night", "00:00"),
        ("time", "1:30 at night", "01:30"),
        ("time", "11 at night", "23:00"),
        ("email", "henry forty two at example dot com", "henry42@example.com"),
        ("email", "forty.two@example.com", "forty.two@example.com"),
        ("code", "WK three hundred sixty two", "WK362"),
    ],
)
def test_spoken_forms(kind, text, value):
    assert normalise(kind, text, US) == value
