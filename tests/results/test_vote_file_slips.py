"""Odd and damaged vote files give the right votes or a refusal, and never a crash."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.base.problems import InputError
from arena.rating import Comparison
from tests.support.vote_files import read_votes

CSV = (
    'model_a,model_b,winner,judge,note\n"é",b,model_a,7,"x, ""y""\nz"\nb,é ,Tie,,\nc,b,left,10,n\n'
)
JSON_LINES = (
    '{"model_a": "\\u00e9", "model_b": "b", "winner": "model_a", "judge": 7, "t": 1.5}\n'
    '{"model_a": "b", "model_b": "é", "winner": "tie", "judge": null, "t": "x"}\n'
    '{"model_a": "c", "model_b": "b", "winner": "model_b", "judge": 10, "t": true}\n'
)
VOTES = [Comparison("é", "b", 1, "7"), Comparison("b", "é", 0.5), Comparison("c", "b", 1, "10")]
JSON_VOTES = [*VOTES[:2], Comparison("c", "b", 0, "10")]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "votes"


@pytest.mark.parametrize(
    ("content", "votes"),
    [
        (CSV.encode(), VOTES),
        (CSV.replace("\n", "\r\n").encode("utf-8-sig"), VOTES),
        (CSV.replace("\n", "\r").encode("mac-roman"), VOTES),
        (CSV.replace(",", "\t").encode("utf-16"), VOTES),
        (("Vötes\n\n" + CSV + "\n,,,,\n").replace(",", ";").encode(), VOTES),
        ((CSV + CSV).encode(), VOTES + VOTES),
        ((CSV + 'a, "b",tie,1,\n').encode(), [*VOTES, Comparison("a", "b", 0.5, "1")]),
        (JSON_LINES.encode(), JSON_VOTES),
        (JSON_LINES.replace("\n", "\r\n").encode("utf-8-sig"), JSON_VOTES),
        (
            JSON_LINES.replace("10", "9" * 30).encode(),
            [*VOTES[:2], Comparison("c", "b", 0, "9" * 30)],
        ),
    ],
    ids=range(10),
)
def test_odd_text_gives_the_right_votes(path, content, votes):
    path.write_bytes(content)
    assert read_votes(path) == votes


def test_names_keep_their_meaning_from_one_row_group_to_the_next(path):
    votes = [Comparison(f"a{i // 3}", f"b{i % 4}", 1, str(i)) for i in range(10)]
    rows = [
        {"left": vote.agent_a, "right": vote.agent_b, "winner": "left", "judge": vote.participant}
        for vote in votes
    ]
    pq.write_table(pa.Table.from_pylist(rows), path, row_group_size=3)
    assert read_votes(path) == votes
    path.write_text("\n".join(map(json.dumps, rows)))
    assert read_votes(path) == votes


def test_unused_categories_are_not_agents(path):
    table = {
        "model_a": pa.DictionaryArray.from_arrays([1, 1], ["retired", "a"]),
        "model_b": [1, 2],
        "winner": ["tie", "model_b"],
        "judge": [7.0, float("nan")],
    }
    pq.write_table(pa.table(table), path)
    assert read_votes(path) == [Comparison("a", "1", 0.5, "7"), Comparison("a", "2", 0)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CSV + 'a,b,tie,1,"never closed\na,b,tie,1,\n', "line 6: is not valid CSV"),
        (CSV + '"a"x,b,tie,1,\n', "line 6: is not valid CSV"),
        (CSV + ",,,,only a note\n", "line 6: 'model_a' is empty"),
        (CSV + "a,b,tie,1," + "x" * 140_000, "line 6: .*field limit"),
        (JSON_LINES + JSON_LINES.replace('"t"', '"Judge"'), "line 4: has more than one 'judge'"),
        (JSON_LINES + JSON_LINES.replace("u00e9", "ud800"), "line 4: .*cannot be printed"),
        (JSON_LINES + "null\n", "line 4: each vote must be a JSON object"),
    ],
    ids=range(7),
)
def test_damaged_text_is_refused_with_its_line(path, text, cause):
    path.write_bytes(text.encode())
    with pytest.raises(InputError, match=cause):
        read_votes(path)


EDITS = st.tuples(
    st.integers(0, len(JSON_LINES)),
    st.integers(0, 3),
    st.sampled_from(["", *'",;\t\r\n \0\\{}[-0.b\ufeff\xa0\x1c', '""', "\r\n", ",,,,\n"]),
)


@pytest.mark.slow
@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.sampled_from([CSV, JSON_LINES]), st.lists(EDITS, min_size=1, max_size=3))
def test_any_slip_of_the_hand_gives_votes_or_names_the_file(tmp_path_factory, text, edits):
    for position, removed, added in edits:
        position %= len(text)
        text = text[:position] + added + text[position + removed :]
    path = tmp_path_factory.getbasetemp() / "edited-votes"
    path.write_bytes(text.encode())
    try:
        assert 1 <= len(read_votes(path)) <= 3
    except InputError as error:
        assert str(error).startswith(str(path))
