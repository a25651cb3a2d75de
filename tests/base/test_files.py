import pytest

from arena.base.files import draft_of


def test_a_file_is_replaced_whole_or_not_at_all(tmp_path):
    (path := tmp_path / "file").write_text("old")
    with pytest.raises(OSError), draft_of(path) as draft:
        draft.write_text("half")
        raise OSError
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])
    with draft_of(path) as draft:
        draft.write_text("new")
    assert (path.read_text(), list(tmp_path.iterdir())) == ("new", [path])
