import numpy as np

from benchmarks.assisted_rating import JUDGES, simulate, true_ratings

TRUTHS = {None: "unlabelled", 1: "model_a", 0: "model_b", 0.5: "tie"}
VERDICTS = {1: "first,second", 0: "second,first", 0.5: "first,first"}
HEADER = "pair,model_a,model_b,truth,verdict_ab,verdict_ba"


def test_a_judges_favourite_tops_its_own_board_only(arena, tmp_path):
    battles = simulate(np.random.default_rng(1), JUDGES["biased"], 300, 1500)
    rows = (
        f"{n},{b.agent_a},{b.agent_b},{TRUTHS[b.human]},{VERDICTS[b.judge]},{b.participant or ''}"
        for n, b in enumerate(battles)
    )
    (tmp_path / "v.csv").write_text("\n".join((f"{HEADER},participant", *rows)))
    status, board, _ = arena("judge", "rate", "v.csv", "--json", "--out", "out")
    own, helped = (
        next(r for r in board[fit]["ratings"] if r["agent"] == "agent000")
        for fit in ("model_labelled", "assisted")
    )
    assert status == 0 and helped["low"] < true_ratings()["agent000"] < helped["high"] < own["low"]
    assert "clearly higher than people do: agent000." in board["notes"][0]
    assert board["model_labelled"]["warnings"] == []
    assert "People alone" in (tmp_path / "out/board.html").read_text()
    assert "People alone" in arena("judge", "rate", "v.csv")[1]


def test_without_votes_or_answers_it_says_so(arena, tmp_path):
    (tmp_path / "v.csv").write_text(f"{HEADER}\n1,a,b,unlabelled,,")
    assert arena("judge", "rate", "v.csv", "--out", "out")[0] == 0
    page = (tmp_path / "out/board.html").read_text()
    assert "It has answered no battle" in page and "No judged battle has a vote" in page


def test_a_rating_needs_two_named_agents(arena, tmp_path):
    for agents, message in (("a,", "needs the agents' names"), ("a,a", "compared with itself")):
        (tmp_path / "v.csv").write_text(f"{HEADER}\n1,{agents},tie,tie,tie")
        status, _, err = arena("judge", "rate", "v.csv")
        assert status == 2 and "line 2" in err and message in err
