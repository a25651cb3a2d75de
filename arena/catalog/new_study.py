"""Writes a working study."""

import shutil
from pathlib import Path

from ruamel.yaml import YAML

from arena.base.files import writing_into
from arena.base.problems import InputError
from arena.base.shipped import SHIPPED
from arena.catalog.editor_schemas import write_editor_schemas

_TEMPLATE = Path(__file__).parent / "template"
_FOLDERS = ("scenarios", "tool_schemas", "clips")
# Anyone may talk at once, and every vote counts.
WALK_IN = {
    "access": "open",
    "pilot": False,
    "max_participants": None,
    "battles_per_participant": None,
    "consent": {"required": False, "audio_days": "forever"},
    "screening": None,
}
_DEMO = WALK_IN | {
    "notice": "This demo's two agents run on this machine, on very small models. "
    "They are slow on the uptake, and will sometimes get things wrong.",
    "first_scenario": "new_patient_dental",
    "reveal_agents": True,
    "public_leaderboard": True,
    "review": {"sample": 0},
}


def write_study(folder: Path, demo: bool = False) -> None:
    """Overwrites nothing: a folder that holds any part of a study is refused."""
    parts = ("study.yaml", "study.yml", "agents.yaml", "agents.yml", *_FOLDERS)
    if taken := [name for name in parts if (folder / name).exists()]:
        raise InputError.at(folder, None, f"already holds {', '.join(taken)}; choose a new folder")
    yaml = YAML()
    settings = yaml.load(_TEMPLATE / "study.yaml")
    settings.update(_DEMO if demo else {})
    with writing_into(folder):
        for name in _FOLDERS:
            (folder / name).mkdir()
            for path in (SHIPPED / name).glob("*.yaml"):
                shutil.copyfile(path, folder / name / path.name)
        shutil.copyfile(_TEMPLATE / "agents.yaml", folder / "agents.yaml")
        write_editor_schemas(folder / "schemas")
        with (folder / ".gitignore").open("a", encoding="utf-8") as ignored:
            ignored.write("\n/data/\n.env\n")
        yaml.dump(settings, folder / "study.yaml")
