import pytest

from arena.problems import InputError
from arena.rating import Comparison
from arena.reports.vote_file import read_votes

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
    ],
)
def test_an_unclear_vote_is_refused_with_its_line(tmp_path, row, cause):
    (tmp_path / "votes.csv").write_text(f"model_a,model_b,winner\na,b,tie\n{row}\n")
    with pytest.raises(InputError, match=f"line 3: .*{cause}"):
        read_votes(tmp_path / "votes.csv")
