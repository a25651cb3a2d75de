"""Cuts a study's copy of the library down."""

import functools
import shutil

from tests.support.reuse import lasting_folder, new_study


def copy_new_study(folder, scenarios):
    shutil.copytree(_new_study_with(tuple(scenarios)), folder, dirs_exist_ok=True)


@functools.cache
def _new_study_with(scenarios):
    folder = shutil.copytree(new_study(), lasting_folder() / "study")
    keep_only(folder, scenarios)
    return folder


def keep_only(folder, scenarios):
    for path in (folder / "clips").iterdir():
        if path.stem not in scenarios:
            path.unlink()
    kept = ""
    for path in (folder / "scenarios").iterdir():
        if path.stem in scenarios:
            kept += path.read_text()
        else:
            path.unlink()
    for path in (folder / "tool_schemas").iterdir():
        if f"tool_schema: {path.stem}\n" not in kept:
            path.unlink()
