import pytest

from tests.support.server import make_study, serving


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A real study, which reveals nothing. Tests share it, each with participants of its own."""
    with serving(make_study(tmp_path_factory.mktemp("shared") / "study")) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    from tests.support.browser import chromium

    with chromium() as running:
        yield running
