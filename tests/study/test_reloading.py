from arena.catalog.study import load_study
from arena.study.reloading import ReloadingStudy
from tests.support.study_files import DENTAL, TOOLS, edit


def versions(live):
    live.refresh()
    return {scenario.id: scenario.hash for scenario in live.current.scenarios}


def test_valid_edits_are_taken_up_and_others_leave_the_last_good_version(study_folder):
    live = ReloadingStudy(load_study(study_folder))
    first = versions(live)
    edit(study_folder / DENTAL, "Book a first", "Book your first")
    second = versions(live)
    assert second["new_patient_dental"] != first["new_patient_dental"]

    for file, good, bad in (
        (DENTAL, "booked_time: 15:30", "booked_time: 15:45"),
        (TOOLS, "tools:", "tools"),
    ):
        edit(study_folder / file, good, bad)
        assert versions(live) == second and live.problems
        edit(study_folder / file, bad, good)

    (study_folder / "scenarios/opening_hours.yaml").unlink()
    assert (list(versions(live)), live.problems) == (["new_patient_dental"], [])
