"""Vote files as other tools write them, and advice that must not lead to a wrong ranking."""

import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from arena.results.vote_file import limits
from arena.results.vote_file.columns import Columns
from arena.tabular import limits as sizes

# Each of the three beats each one after it by 3 to 1.
RESULTS = [
    result
    for better, worse in (("nova", "echo"), ("echo", "pico"), ("nova", "pico"))
    for result in [(better, worse)] * 3 + [(worse, better)]
]
THREE = {"nova": 1131, "echo": 1000, "pico": 869}
ROWS = [{"model_a": won, "model_b": lost, "winner": "model_a"} for won, lost in RESULTS]
USUAL = "model_a,model_b,winner\n" + "".join(f"{won},{lost},model_a\n" for won, lost in RESULTS)
BY_NAME = (
    "model_a,model_b,winner\nnova,echo,nova\n"
    + "echo,nova,nova\n" * 7
    + "nova,echo,echo\necho,nova,echo\n"
)
WEIGHTED = (
    "left,right,winner,weight\n"
    "nova,echo,left,9\nnova,echo,right,1e+00\necho,nova,left,1\necho,nova,right,9.0\npico,nova,left,0\n"
)


@pytest.fixture
def rate(arena):
    def run(text, *options):
        """The rounded ratings with the warnings, or None with the refusal."""
        if text is not None:
            Path("votes").write_text(text)
        status, _, error = arena("rate", "votes", *options)
        if status:
            assert status == 2
            return None, error
        result = arena("rate", "votes", "--json", *options)[1]
        elo = {rating["agent"]: round(rating["elo"]) for rating in result["ratings"]}
        return elo, " ".join(result["warnings"])

    return run


@pytest.mark.parametrize("text", [BY_NAME, BY_NAME.replace(",nova\n", ", Nova\n")])
def test_a_winner_can_be_an_agents_name(rate, text):
    assert rate(text) == ({"nova": 1120, "echo": 880}, "")


def test_agents_that_differ_only_in_case_win_by_their_exact_names(rate):
    text = "left,right,winner\n" + "Nova,nova,nova\n" * 3 + "nova,Nova,Nova\n"
    assert rate(text)[0] == {"nova": 1095, "Nova": 905}
    assert "unknown winner 'NOVA'" in rate(text + "nova,Nova,NOVA\n")[1]


def test_giving_an_agents_name_a_side_cannot_reverse_the_ranking(rate):
    options = ("--a-wins", "nova", "--b-wins", "echo")
    elo, error = rate(BY_NAME, *options)
    assert elo is None and "line 3" in error and "--winners names" in error
    assert rate(BY_NAME, *options, "--winners", "names")[0] == {"nova": 1120, "echo": 880}


@pytest.mark.parametrize(
    ("winner", "is_side"),
    [("nvoa", False), ("pico", False), ("Agent Nova", False), ("A", True), ("-1", True)],
)
def test_a_side_is_advised_only_for_what_looks_like_one(rate, winner, is_side):
    _, error = rate(f"{BY_NAME}nova,echo,{winner}\n")
    assert "line 12: unknown winner" in error
    assert ("--a-wins" in error) == is_side


def test_numbered_agents_are_told_from_sides_if_only_one_reading_fits(rate):
    number = {"nova": "2", "echo": "3", "pico": "1"}
    wanted = {number[agent]: elo for agent, elo in THREE.items()}
    rows = [(number[won], number[lost]) for won, lost in RESULTS]
    sides = "left,right,winner\n" + "".join(f"{won},{lost},1\n" for won, lost in rows)
    names = "left,right,winner\n" + "".join(f"{lost},{won},{won}\n" for won, lost in rows)
    assert rate(sides, "--a-wins", "1", "--b-wins", "2")[0] == wanted
    assert rate(names)[0] == wanted


def test_agents_named_like_sides_are_never_guessed(rate):
    text = "left,right,winner\n" + "B,A,A\n" * 3 + "A,B,B\n"
    assert "--winners" in rate(text)[1]
    assert rate(text, "--winners", "names")[0] == {"A": 1095, "B": 905}
    assert rate(text + "A,B,A\n", "--winners", "sides")[0] == {"A": 880, "B": 1120}


@pytest.mark.parametrize(
    ("header", "options"),
    [
        ("winner,loser", ()),
        ("Winner, loser and date\nWinner Name,Loser Name", ()),
        ("winner,loser", ("--a-column", "winner", "--b-column", "loser")),
        ("winner,loser", ("--a-column", "loser", "--b-column", "winner")),
        ("won,lost", ("--winner-column", "won", "--loser-column", "lost")),
    ],
)
def test_winner_and_loser_columns(rate, header, options):
    assert rate("\n".join([header, *map(",".join, RESULTS)]), *options) == (THREE, "")


def test_a_tie_in_a_column_of_its_own_is_no_win(rate):
    wanted = {"nova": 1095, "echo": 905}
    assert rate("winner,loser,draw\nnova,echo,FALSE\necho,nova,TRUE\n")[0] == wanted
    flags = "model_a,model_b,winner_model_a,winner_tie\nnova,echo,1,0\nnova,echo,0,1\n"
    options = ("--winner-column", "winner_model_a", "--a-wins", "1", "--b-wins", "0")
    assert rate(flags, *options)[0] == wanted
    assert "a tie needs both" in rate("winner,loser\nnova,echo\ntie,nova\n")[1]


KEYED = {f"b{number}": row for number, row in enumerate(ROWS)}


@pytest.mark.parametrize(
    "document",
    [
        KEYED,
        {"version": 2, "agents": [{"name": "nova"}], "battles": ROWS},
        {"about": {"version": 2}, "battles": KEYED},
        {column: [row[column] for row in ROWS] for column in ROWS[0]},
        {column: {name: row[column] for name, row in KEYED.items()} for column in ROWS[0]},
        {"columns": list(ROWS[0]), "data": [list(row.values()) for row in ROWS]},
    ],
    ids=["keyed", "wrapped", "wrapped and keyed", "lists", "by column", "split"],
)
def test_a_table_in_one_json_object(rate, document):
    assert rate(json.dumps(document, indent=1)) == (THREE, "")


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (KEYED | {"b3": ROWS[0] | {"winner": "x"}}, "entry 'b3': unknown winner"),
        (KEYED | {"b3": None}, "entry 'b3': each vote must be a JSON object"),
        ({"b1": {"x": "nova", "y": "echo"}}, "found 'x', 'y'"),
        ({"march": ROWS, "april": ROWS}, "several keys ('march', 'april')"),
    ],
)
def test_an_unclear_json_object_is_refused_with_its_entry(rate, document, cause):
    assert cause in rate(json.dumps(document))[1]


def test_broken_json_is_refused_at_the_line_of_the_fault(rate):
    vote = json.dumps(ROWS[0])
    assert "line 4: is not valid" in rate(f'{{\n"b1": {vote},\n"b2": {vote},\n}}')[1]
    assert "line 2: is not valid" in rate(f"{vote}\n{vote[:-1]}\n{vote}\n")[1]


def test_one_vote_with_nested_values_is_one_vote(rate):
    assert set(rate(json.dumps(ROWS[0] | {"earlier": ROWS}))[0]) == {"nova", "echo"}


@pytest.mark.parametrize(
    "row", ["nova,NA,model_b", "NULL,echo,tie", "nova,echo,NA", "nova,echo,", "nova,<NA>,<NA>"]
)
def test_a_missing_value_is_no_agent_and_no_outcome(rate, row):
    text = f"{USUAL}{row}\n{row}\n"
    _, error = rate(text)
    assert "line 14" in error and "the vote is missing" in error and "--skip-missing" in error
    assert "--tie" not in error
    note = "Rows left out for a missing value: 2. The first is line 14."
    assert rate(text, "--skip-missing") == (THREE, note)


def test_only_missing_values_are_skipped(rate):
    assert "unknown winner" in rate(USUAL + "nova,echo,modle_a\n", "--skip-missing")[1]


def test_a_weight_is_a_number_of_votes(rate, arena):
    elo, note = rate(WEIGHTED)
    assert elo == {"nova": 1191, "echo": 809} and "20 votes" in note
    Path("each").write_text(
        "left,right,winner\n" + "nova,echo,left\n" * 18 + "nova,echo,right\n" * 2
    )
    assert (
        arena("rate", "votes", "--json")[1]["ratings"]
        == arena("rate", "each", "--json")[1]["ratings"]
    )
    assert rate(WEIGHTED.replace("weight", "n"), "--weight-column", "n")[0] == elo
    unweighted, _ = rate(WEIGHTED, "--no-weights")
    assert unweighted["nova"] == unweighted["echo"]


def test_parquet_has_the_same_layouts(rate):
    table = {"loser": ["echo", "nova"], "count": [18, 2], "winner": ["nova", "echo"]}
    pq.write_table(pa.table(table), "votes")
    assert rate(None)[0] == {"nova": 1191, "echo": 809}


@pytest.mark.parametrize(
    ("weight", "cause"),
    [
        ("0.5", "whole number"),
        ("-1", "whole number"),
        ("1.000", "plain digits"),
        ("NA", "missing"),
        ("999999999999", "more votes than the limit"),
    ],
)
def test_a_weight_that_is_no_number_of_votes_is_refused(rate, weight, cause):
    _, error = rate(f"{WEIGHTED}nova,echo,left,{weight}\n")
    assert "line 7" in error and cause in error


@pytest.mark.parametrize(
    "text",
    [
        USUAL,
        "Title\n" + USUAL.replace("\n", "\n\n,,\n").replace("nova", '"nova\n"'),
        USUAL + "model_a,model_b,winner\n",
        json.dumps(ROWS),
        json.dumps(KEYED),
        "\n".join(json.dumps(row | {"turns": [{"text": '"winner"'}] * 3}) for row in ROWS),
    ],
    ids=["csv", "untidy csv", "joined csv", "array", "keyed", "lines"],
)
def test_too_many_votes_are_refused_before_any_is_read(rate, monkeypatch, text):
    monkeypatch.setattr(limits, "MAX_VOTES", len(ROWS))
    assert rate(text)[0] == THREE
    monkeypatch.setattr(limits, "MAX_VOTES", len(ROWS) - 1)
    monkeypatch.setattr(Columns, "vote", lambda *_: pytest.fail("a vote was read"))
    assert "more votes than the limit of 11" in rate(text)[1]


def test_too_long_a_sheet_is_refused_before_any_vote_is_read(rate, monkeypatch):
    with xlsxwriter.Workbook("votes") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([("winner", "loser"), *RESULTS]):
            sheet.write_row(number, 0, row)
    monkeypatch.setattr(sizes, "MAX_SHEET_ROWS", 13)
    assert rate(None)[0] == THREE
    monkeypatch.setattr(sizes, "MAX_SHEET_ROWS", 12)
    monkeypatch.setattr(Columns, "vote", lambda *_: pytest.fail("a vote was read"))
    assert "more rows than the limit of 12" in rate(None)[1]
