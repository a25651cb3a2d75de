import json
import subprocess
import sys

import pytest

from arena.base.shipped import SHIPPED
from arena.catalog.settings.deployment import Deployment
from arena.cli.main import main
from arena.store.database import Database
from tests.support.server import make_study, serving

_MOSTLY_QUERIES = {"battles", "capacity", "people", "store", "study"}
_ABOUT_MIGRATING = {"released", "store"}
_POSTGRESQL = pytest.param("postgresql", marks=pytest.mark.services)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A real study, which reveals nothing. Tests share it, each with participants of its own."""
    with serving(make_study(tmp_path_factory.mktemp("shared") / "study")) as running:
        yield running


@pytest.fixture(scope="module")
def _chromium():
    from tests.support.browser import chromium

    with chromium() as running:
        yield running


@pytest.fixture
def browser(_chromium):
    """Closes the test's pages, whose calls and audio would otherwise go on through the next."""
    yield _chromium
    for context in _chromium.contexts:
        context.close()


@pytest.fixture(scope="session")
def fake_providers(tmp_path_factory):
    """Trusts the fakes' certificate, and installs the manual's example adapter as a user would."""
    from tests.support.providers.gemini import AUTHORITY

    folder = tmp_path_factory.mktemp("providers")
    AUTHORITY.cert_pem.write_to_path(folder / "authority.pem")
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-build-isolation"]
    subprocess.run([*pip, "--target", folder, SHIPPED / "docs/example_provider"], check=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SSL_CERT_FILE", str(folder / "authority.pem"))
        patch.setenv("no_proxy", "*")
        patch.syspath_prepend(folder)
        yield


@pytest.fixture
def arena(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["arena", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        return stop.value.code, json.loads(out) if "--json" in arguments else out, err

    return run


@pytest.fixture
def paid(tmp_path, monkeypatch):
    """Makes the study in `study`, with the settings given."""
    from tests.support.paid_study import PaidStudy

    return lambda **settings: PaidStudy(tmp_path / "study", monkeypatch, **settings)


@pytest.fixture(scope="session")
def postgres():
    from tests.support.services import Postgres

    with Postgres() as running:
        yield running


@pytest.fixture(scope="session")
def _migrated_template(postgres, tmp_path_factory):
    """The name of a database that has all tables and no rows."""
    with postgres.database("migrated") as url:
        deployment = Deployment(ARENA_DATABASE_URL=url)
        database = Database(tmp_path_factory.mktemp("migrated"), deployment)
        database.migrate()
        database.engine.dispose()
        yield "migrated"


@pytest.fixture(scope="session")
def storage():
    from tests.support.services import Storage

    with Storage() as running:
        yield running


def _package(test):
    return test.path.relative_to(test.config.rootpath).parts[1]


def pytest_generate_tests(metafunc):
    """Runs a test on both databases if it asks for `either_database`, or if it is of a package
    that is mostly queries and has a folder, without which it can have no study."""
    package = _package(metafunc.definition)
    asked = "either_database" in metafunc.fixturenames
    if metafunc.definition.get_closest_marker("sqlite_only"):
        return
    if metafunc.definition.get_closest_marker("postgresql_only"):
        metafunc.parametrize("_database_kind", [_POSTGRESQL], indirect=True)
    elif asked or (package in _MOSTLY_QUERIES and "tmp_path" in metafunc.fixturenames):
        metafunc.parametrize("_database_kind", ["sqlite", _POSTGRESQL], indirect=True)


@pytest.fixture(autouse=True)
def _database_kind(request):
    kind = getattr(request, "param", "sqlite")
    if kind == "sqlite":
        yield kind
    else:
        template = "template1"
        if _package(request.node) not in _ABOUT_MIGRATING:
            template = request.getfixturevalue("_migrated_template")
        with request.getfixturevalue("postgres").database(template=template) as url:
            request.getfixturevalue("monkeypatch").setenv("ARENA_DATABASE_URL", url)
            yield kind


@pytest.fixture
def either_database(_database_kind):
    return _database_kind
