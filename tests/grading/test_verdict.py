import pytest

from arena.grading.verdict import grade
from arena.tools.backend import Backend
from tests.support.bookings import book, cancel


def verdict(scenario, calls):
    backend = Backend(scenario, "thursday")
    outcomes = [backend.call(call["tool"], call["arguments"]) for call in calls]
    return grade(scenario, "thursday", outcomes)


@pytest.mark.parametrize(
    "calls",
    [
        [book()],
        [book(patient_name="maría lópez", phone=4155550134, date="March 11", time="3:30 pm")],
        [book(time="14:00"), {"tool": "fly", "arguments": {}}, book()],
        [book(time="16:30"), cancel("A1"), book()],
        [book(), cancel("a1"), book()],
        [book(), book()],
        [book(patient_name="Ma Ria Lopez")],
    ],
)
def test_success(dental, calls):
    assert verdict(dental, calls).verdict == "success"


@pytest.mark.parametrize(
    ("calls", "reason"),
    [
        ([], "no action"),
        ([book(phone="415-555-0143")], "phone '+14155550143', expected '+14155550134'"),
        ([book(patient_name="Mario Lopez")], "patient_name"),
        ([book(visit_type="cleaning")], "visit_type"),
        ([book(time="16:30")], "time '16:30', expected '15:30'"),
        ([book(time="14:00")], "not available"),
        ([book(phone=None)], "missing argument: phone"),
        ([book(), cancel("A1")], "no action"),
        ([book(), book(time="09:00")], "extra action"),
    ],
)
def test_failure_names_its_cause(dental, calls, reason):
    result = verdict(dental, calls)
    assert result.verdict == "failure"
    assert reason in " ".join(result.reasons)


def test_the_back_end_starts_fresh_and_follows_bookings(dental):
    def open_times(backend):
        return backend.call("find_slots", {"date": "2027-03-11"}).result["open_times"]

    backend = Backend(dental, "thursday")
    backend.call("book_appointment", book()["arguments"])
    assert open_times(backend) == ["09:00", "16:30"]
    assert open_times(Backend(dental, "thursday")) == ["09:00", "15:30", "16:30"]
