import pytest
from playwright.sync_api import expect
from sqlmodel import select

from arena.store.tables import Battle
from tests.support.browser import Visitor
from tests.support.server import make_study, serving

pytestmark = pytest.mark.browser


def test_whoever_is_held_back_waits_and_gets_the_place_that_comes_free(browser, tmp_path):
    def abandon_all():
        with server.database.write() as db:
            for battle in db.exec(select(Battle)):
                battle.created_at -= 3 * 3600

    with serving(make_study(tmp_path / "study", target_battles=1)) as server:
        first, second = Visitor(browser, server), Visitor(browser, server)
        first.arrive()
        first.reaches("call")
        second.arrive()
        expect(second.page.get_by_role("heading", name="Waiting for a place")).to_be_visible()
        second.screenshot("waiting-for-a-place")
        abandon_all()
        second.reaches("call")

        first.page.reload()
        first.reaches("void")
        first.press("Next battle")
        expect(first.page.get_by_role("heading", name="Waiting for a place")).to_be_visible()
        abandon_all()
        first.reaches("call")
