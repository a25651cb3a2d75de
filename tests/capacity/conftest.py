import pytest


@pytest.fixture(autouse=True)
def _on_both(either_database):
    """Each test here runs on SQLite and on PostgreSQL."""
