import pytest

from arena.study.results import battle_rows
from benchmarks.simulated_study import simulate
from tests.support.phone import Participant
from tests.support.server import OPERATOR, make_study, serving

pytestmark = pytest.mark.server


async def test_a_standing_leaderboard_filters_and_gives_no_open_battle_away(tmp_path):
    folder = make_study(tmp_path / "study", public_leaderboard=True, assignment="adaptive")
    simulate(folder, agents=3, battles=60, scenarios=4)
    with serving(folder) as server:
        participant = await Participant(server).join()
        with server.database.read() as db:
            [battle] = battle_rows(db, [participant.battle])
        assert (battle.status, battle.chance) == ("open", 1)

        public = server.client()
        page = public.get("/leaderboard").text
        assert '<th scope="row">quokka</th><td class="number">0</td>' in page
        assert "Per call" not in page
        assert "Per call" in server.client(headers=OPERATOR).get("/leaderboard").text

        pair = {"agent": ["simulated-agent-1", "simulated-agent-2"], "since": "", "tag": ""}
        filtered = public.get("/leaderboard", params=pair).text
        rows = [f'<th scope="row">simulated-agent-{n}</th>' in filtered for n in (1, 2, 3)]
        assert rows == [True, True, False]
        assert "No battles yet" in public.get("/leaderboard?until=2020-01-01").text
        typo = public.get("/leaderboard?agent=<b>")
        assert (typo.status_code, "<b>" in typo.text) == (404, False)
        assert public.get("/leaderboard?since=soon").status_code == 422
