import gc
import os
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from arena.base.shipped import SHIPPED
from arena.catalog.new_study import WALK_IN, write_study
from arena.catalog.study import find_scenario
from tests.support.library import keep_only
from tests.support.server import has_own_network

pytest_plugins = ["tests.support.fixtures"]


def pytest_collection_finish():
    gc.freeze()  # A full collection would otherwise walk every SDK, and stall a timed request.


def pytest_runtest_setup(item):
    marks = {mark.name for mark in item.iter_markers()}
    if marks & {"server", "browser", "models", "install", "services"} and not has_own_network():
        unavailable("WebRTC would use the machine's network; scripts/test.py makes a namespace")
    if "browser" in marks and not os.environ.get("ARENA_CHROMIUM"):
        unavailable("no Chromium; scripts/test.py finds one, or set ARENA_CHROMIUM")
    if "services" in marks and not os.environ.get("ARENA_TEST_SERVICES"):
        unavailable("PostgreSQL, MinIO and the like are missing; scripts/test.py installs them")
    if "models" in marks and not os.environ.get("ARENA_TEST_MODELS"):
        unavailable("the local models were not fetched; scripts/test.py does that")


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def reference_data():
    """Public data that is not ours to ship."""
    if not (folder := os.environ.get("ARENA_REFERENCE_DATA")):
        pytest.skip("ARENA_REFERENCE_DATA names no folder of reference data")
    return Path(folder)


@pytest.fixture(scope="session")
def dental():
    return find_scenario(SHIPPED, "new_patient_dental")


@pytest.fixture
def study_folder(tmp_path):
    """A new study, cut down to two scenarios so that it is read quickly."""
    write_study(tmp_path / "study")
    settings = YAML().load(tmp_path / "study/study.yaml")
    settings.update(WALK_IN)
    YAML().dump(settings, tmp_path / "study/study.yaml")
    keep_only(tmp_path / "study", ["new_patient_dental", "opening_hours"])
    return tmp_path / "study"
