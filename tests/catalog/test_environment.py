import pytest

from arena.catalog.settings.deployment import read_deployment
from arena.catalog.settings.environment import read_environment

OTHERS = {
    "ARENA_DATABASE_URL": "postgresql://other@localhost/other",
    "ARENA_STORAGE_URL": "s3://other-study",
    "ARENA_OPERATOR_TOKEN": "the-other-operator",
    "OPENAI_API_KEY": "the-other-account",
}


@pytest.fixture
def other_study(tmp_path, monkeypatch):
    """The current folder, which holds a study with a `.env` of its own."""
    folder = tmp_path / "other"
    folder.mkdir()
    (folder / ".env").write_text("".join(f"{name}={value}\n" for name, value in OTHERS.items()))
    monkeypatch.chdir(folder)
    for name in OTHERS:
        monkeypatch.delenv(name, raising=False)
    return folder


def test_the_current_folder_gives_a_study_no_database_and_no_key(other_study, study_folder):
    (study_folder / ".env").write_text("GEMINI_API_KEY=its-own\n")
    assert not OTHERS.keys() & read_environment(study_folder).keys()
    assert read_deployment(study_folder).database_url is None


def test_a_study_in_the_current_folder_reads_its_own_file(other_study):
    found = read_environment(other_study.relative_to(other_study))
    assert {name: found[name] for name in OTHERS} == OTHERS
