import pytest

from arena.values.evidence import Evidence


@pytest.mark.parametrize(
    ("heard", "codes"),
    [
        ("the order number is h, l, 4, 8, 2, 6.", ["HL4826"]),
        ("it's k 4 8 2", ["K482"]),
        ("it is a-b-4-1", ["AB41"]),
        ("H is in Hotel, l as in lima, 4, 8.", ["HL48"]),
        ("it's a 4826", ["4826"]),
        ("plan B is in force for 4826", ["4826"]),
    ],
)
def test_a_code_keeps_its_letters_however_a_recogniser_writes_them(dental, heard, codes):
    assert Evidence(dental.locale).mentions({"format": "code"}, heard) == codes


@pytest.mark.parametrize(("proposed", "taken"), [("A", None), ("E", None), ("C", "C")])
def test_a_code_of_one_letter_must_have_been_said_as_one(dental, proposed, taken):
    evidence = Evidence(dental.locale, ["I'd like a seat in row C, please."])
    assert evidence.supported({"format": "code"}, proposed) == taken
