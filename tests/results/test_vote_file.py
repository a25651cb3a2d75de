import json
import sys

import pytest

from arena.base.problems import InputError
from arena.cli.main import main
from arena.rating import Comparison
from arena.results.vote_file import Layout, limits
from arena.tabular import limits as sizes
from tests.support.vote_files import read_votes

VOTES = [Comparison("é", "b", 1, "7"), Comparison("b", "é", 0.5, "8")]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("model_a,model_b,winner,judge\né,b,model_a,7\nb,é,tie (bothbad),8", "utf-8"),
        ("Votes\r\nModel A;Model B;Winner;Judge\r\né;b;MODEL_A;7\r\n;;;\r\nb;é;tie;8", "cp1252"),
        ("left\tright\twinner\tworker\né\tb\tleft\t7\nb\té\ttie\t8\n", "utf-16"),
        (
            '[{"model_a": "é", "model_b": "b", "winner": "model_a", "judge": 7},\n'
            ' {"model_a": "b", "model_b": "é", "winner": "tie", "judge": 8}]',
            "utf-8-sig",
        ),
    ],
)
def test_files_as_people_save_them(tmp_path, text, encoding):
    (tmp_path / "votes").write_bytes(text.encode(encoding))
    assert read_votes(tmp_path / "votes") == VOTES


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a,b,modle_a", "unknown winner"),
        ("a,b,", "empty"),
        ("a,a,tie", "itself"),
        ('"a,b', "quote"),
        ("a,#N/A,tie", "spreadsheet error"),
    ],
)
def test_an_unclear_vote_is_refused_with_its_line(tmp_path, row, cause):
    (tmp_path / "votes.csv").write_text(f"model_a,model_b,winner\na,b,tie\n{row}\n")
    with pytest.raises(InputError, match=f"line 3: .*{cause}"):
        read_votes(tmp_path / "votes.csv")


def test_numbers_as_winners_keep_their_sign(tmp_path):
    (tmp_path / "votes").write_text(
        'Title\n"One; A";Two;Result;Who\na;b;1.0;7\na;b;-1;7\na;b;0,0;8'
    )
    layout = Layout("one; a", "two", "result", "who", a_wins=("1",), b_wins=("-1",), ties=("0",))
    assert read_votes(tmp_path / "votes", layout) == [
        Comparison("a", "b", 1, "7"),
        Comparison("a", "b", 0, "7"),
        Comparison("a", "b", 0.5, "8"),
    ]


def test_a_winner_follows_its_column_when_the_sides_are_swapped(tmp_path):
    (tmp_path / "votes").write_text("model_a,model_b,winner\na,b,model_a\n")
    assert read_votes(tmp_path / "votes", Layout("model_b", "model_a")) == [Comparison("b", "a", 0)]


@pytest.mark.parametrize(
    ("layout", "cause"),
    [
        (Layout(participant_column="rater"), "missing the column 'rater'"),
        (Layout(winner_column="model_a"), "two meanings"),
        (Layout(sheet="Votes"), "not an XLSX workbook"),
    ],
)
def test_an_option_that_does_not_fit_the_file_is_never_ignored(tmp_path, layout, cause):
    (tmp_path / "votes").write_text("model_a,model_b,winner,judge\na,b,tie,1\n")
    with pytest.raises(InputError, match=cause):
        read_votes(tmp_path / "votes", layout)


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("MAX_BYTES", 20, "larger than the limit of 20 bytes"),
        ("MAX_VOTES", 1, "line 3: has more votes"),
        ("MAX_AGENTS", 2, "line 3: has more agents"),
    ],
)
def test_limits(tmp_path, monkeypatch, limit, value, cause):
    monkeypatch.setattr(limits if hasattr(limits, limit) else sizes, limit, value)
    (tmp_path / "votes").write_text("model_a,model_b,winner\na,b,tie\na,c,tie\n")
    with pytest.raises(InputError, match=cause):
        read_votes(tmp_path / "votes")


@pytest.fixture
def rate(tmp_path, monkeypatch, capsys):
    def run(text, *options):
        (tmp_path / "votes").write_text(text)
        monkeypatch.setattr(sys, "argv", ["arena", "rate", str(tmp_path / "votes"), *options])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, capsys.readouterr()

    return run


def test_the_command_maps_columns_and_winners(rate):
    usual = "model_a,model_b,winner,judge\na,b,model_a,1\na,b,model_a,2\na,b,model_b,3\na,b,tie,3\n"
    other = "x,y,result,who\na,b,A,1\na,b,much A,2\na,b,B,3\na,b,same,3\n"
    status, printed = rate(
        other,
        *("--a-column", "x", "--b-column", "y", "--winner-column", "result"),
        *("--participant-column", "who", "--a-wins", "A", "--a-wins", "much A"),
        *("--b-wins", "B", "--tie", "same", "--json"),
    )
    assert status == 0
    assert json.loads(printed.out) == json.loads(rate(usual, "--json")[1].out)


@pytest.mark.parametrize(
    ("options", "cause"),
    [(("--a-column", "x"), "both agents"), (("--a-wins", "1", "--tie", "1.0"), "two meanings")],
)
def test_the_command_refuses_options_that_contradict_each_other(rate, options, cause):
    status, printed = rate("model_a,model_b,winner\na,b,tie\n", *options)
    assert status == 2
    assert cause in printed.err


def test_the_table_shows_a_range_where_the_rank_is_unsure(rate):
    votes = "a,b,left\n" * 90 + "a,b,right\n" * 10 + "b,c,left\nb,c,right\n" * 50
    _, printed = rate("left,right,winner\n" + votes)
    rows = [line.split()[:2] for line in printed.out.splitlines()]
    assert rows == [["Rank", "Agent"], ["1", "a"], ["2-3", "b"], ["2-3", "c"]]


def test_a_missing_value_is_not_a_participant(tmp_path):
    rows = "".join(f"a,b,tie,{judge}\n" for judge in ("NA", "NaN", "", "Nan", "\uff17"))
    (tmp_path / "votes").write_text("left,right,winner,judge\n" + rows, encoding="utf-8")
    people = [vote.participant for vote in read_votes(tmp_path / "votes")]
    assert people == [None, None, None, "Nan", "7"]
