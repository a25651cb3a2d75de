import pytest

from arena.base.problems import InputError
from arena.base.textfile import read_text
from arena.tabular.formats import decode_table


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("name\nАнна Орлова\nБорис Ветров\nВера Лугина\n", "cp1251"),  # noqa: RUF001
        ("name\nJosé Muñoz\nZoë Brandt\nRenée Köhler\n", "mac-roman"),
        ("name\nJosé Muñoz\nZoë Brandt\nRenée Köhler\n", "cp1252"),
        ("name\n山田太郎\n佐藤花子\n", "shift_jis"),
        ("name\nZoë Brandt\nAnn Reed\n", "utf-16-le"),
        ("name\n" + "Ann\n" * 100_000 + "Zoë\n", "utf-8"),
        ("name\r\nValeria Heß\r\n", "cp1252"),
        ("name\r\nCéline Ferrández\r\nJoëlle Gucci\r\n", "mac-roman"),
        ("name\r\nMarcelina Hynek\r\nOlga Raźny\r\nAnastazja Gendera\r\n", "cp1250"),
        ("", "utf-8"),
    ],
    ids=range(10),
)
def test_a_table_is_read_in_the_encoding_that_it_was_saved_in(text, encoding):
    assert decode_table(text.encode(encoding), "table") == text.replace("\r", "")


def test_a_picture_is_no_table():
    with pytest.raises(InputError, match="not readable text"):
        decode_table(b"\x89PNG\r\n\x1a\n" + bytes(50), "table")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_other_text_is_utf8_or_as_its_mark_says(tmp_path, encoding):
    (tmp_path / "file").write_bytes("a: é\r\n".encode(encoding))
    assert read_text(tmp_path / "file", 100) == "a: é\n"


def test_other_text_is_never_guessed(tmp_path):
    (tmp_path / "file").write_bytes("a: b\nc: é\n".encode("cp1252"))
    with pytest.raises(InputError, match=r"line 2: .*save it as UTF-8"):
        read_text(tmp_path / "file", 100)
