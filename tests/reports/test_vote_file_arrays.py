"""The columnar reader must give what the row-by-row reader gives, refusals included."""

import json
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.problems import InputError
from arena.rating.votes import Votes
from arena.reports.vote_file import read_vote_arrays, read_votes, reader

CSV = (
    'model_a,model_b,winner,judge,note\n"é",b,model_a,7,"x, ""y""\nz"\nb,é ,Tie,,\nc,b,left,10,n\n'
)
JSON_LINES = (
    '{"model_a": "\\u00e9", "model_b": "b", "winner": "model_a", "judge": 7, "t": 1.5}\n'
    '{"model_a": "b", "model_b": "é", "winner": "tie", "judge": null, "t": "x"}\n'
    '{"model_a": "c", "model_b": "b", "winner": "model_b", "judge": 10, "t": true}\n'
)


def careful(path):
    return Votes.of(read_votes(path))


def outcome(read, path):
    try:
        votes = read(path)
    except InputError as error:
        return str(error)
    columns = (votes.a, votes.b, votes.score_a, votes.participant)
    return votes.agents, [(column.dtype, column.tolist()) for column in columns]


@pytest.fixture
def agree_without_fallback(monkeypatch):
    def check(path):
        expected = outcome(careful, path)
        monkeypatch.setattr(reader, "read_votes", lambda *_: pytest.fail("read row by row"))
        return isinstance(expected, dict) and outcome(read_vote_arrays, path) == expected

    return check


@pytest.mark.parametrize(
    "content",
    [
        CSV.encode(),
        CSV.replace("\n", "\r\n").encode("utf-8-sig"),
        CSV.replace("\n", "\r").encode("cp1252"),
        CSV.replace(",", "\t").encode("utf-16"),
        ("Vötes\n\n" + CSV + "\n,,,,\n").replace(",", ";").encode(),
        b"left,right,winner\na,b,left\nb,a,tie",
        (CSV + "a,b,tie,NA,\na,b,tie,\uff17,\n").encode(),
        JSON_LINES.encode(),
        JSON_LINES.replace("\n", "\r\n").encode("utf-8-sig"),
    ],
)
def test_regular_text_is_read_by_column(tmp_path, agree_without_fallback, content):
    (tmp_path / "votes").write_bytes(content)
    assert agree_without_fallback(tmp_path / "votes")


@pytest.mark.parametrize("kind", ["csv", "jsonl", "parquet"])
def test_names_keep_their_meaning_from_batch_to_batch(tmp_path, agree_without_fallback, kind):
    rng, path = random.Random(1), tmp_path / "votes"
    rows = [
        {
            "model_a": f"a{rng.randrange(1 + i // 1000)}",
            "model_b": f"b{rng.randrange(9)}",
            "winner": rng.choice(["model_a", "model_b", "tie"]),
            "judge": rng.choice(["", str(rng.randrange(1 + i))]),
            "note": "two\nlines " * 30,
        }
        for i in range(10_000)
    ]
    if kind == "parquet":
        pq.write_table(pa.Table.from_pylist(rows), path, row_group_size=3000)
    elif kind == "jsonl":
        path.write_text("\n".join(map(json.dumps, rows)))
    else:
        lines = [rows[0], *(row.values() for row in rows)]
        path.write_text("\n".join(",".join(f'"{cell}"' for cell in line) for line in lines))
    assert agree_without_fallback(path)


def test_unused_categories_are_not_agents(tmp_path, agree_without_fallback):
    table = {
        "model_a": pa.DictionaryArray.from_arrays([1, 1], ["retired", "a"]),
        "model_b": [1, 2],
        "winner": ["tie", "model_b"],
        "judge": [7.0, float("nan")],
    }
    pq.write_table(pa.table(table), tmp_path / "votes")
    assert agree_without_fallback(tmp_path / "votes")


@pytest.mark.parametrize(
    "text",
    [
        CSV + 'a,b,tie,1,"never closed\na,b,tie,1,\n',
        CSV + '"a"x,b,tie,1,\n',
        CSV + 'a, "b",tie,1,\n',
        CSV + ",,,,only a note\n",
        CSV + CSV,
        CSV + "a,b,tie,1," + "x" * 140_000,
        JSON_LINES + JSON_LINES.replace('"t"', '"Judge"'),
        JSON_LINES + JSON_LINES.replace("10", "9" * 30),
        JSON_LINES + JSON_LINES.replace("u00e9", "ud800"),
        JSON_LINES + "null\n",
    ],
    ids=lambda text: repr(text[-30:]),
)
def test_where_the_parsers_differ(tmp_path, text):
    (tmp_path / "votes").write_bytes(text.encode())
    assert outcome(read_vote_arrays, tmp_path / "votes") == outcome(careful, tmp_path / "votes")


EDITS = st.tuples(
    st.integers(0, len(JSON_LINES)),
    st.integers(0, 3),
    st.sampled_from(["", *'",;\t\r\n \0\\{}[-0.b\ufeff\xa0\x1c', '""', "\r\n", ",,,,\n"]),
)


@settings(max_examples=600, deadline=None, derandomize=True)
@given(st.sampled_from([CSV, JSON_LINES]), st.lists(EDITS, min_size=1, max_size=3))
def test_any_slip_of_the_hand_has_the_same_outcome(tmp_path_factory, text, edits):
    for position, removed, added in edits:
        position %= len(text)
        text = text[:position] + added + text[position + removed :]
    path = tmp_path_factory.getbasetemp() / "edited-votes"
    path.write_bytes(text.encode())
    assert outcome(read_vote_arrays, path) == outcome(careful, path)
