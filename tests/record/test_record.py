import os
from types import SimpleNamespace

import pytest

from arena.record.reader import UnreadableRecord, compress, read_record
from arena.record.writer import Recorder
from tests.support.plugin.scripted_agents import tone


@pytest.fixture
async def recorder(tmp_path):
    recorder = Recorder(tmp_path, 24_000)
    recorder.audio(tone(220, 1), tone(440, 1))
    recorder.event("note", text="line\u2028break\n and 中文")
    await recorder.sync()
    return recorder


def test_a_torn_end_loses_only_itself(recorder, tmp_path):
    for name, piece in (("events.jsonl", b'{"at": 2'), ("audio.pcm", b"\x01\x02\x03")):
        with (tmp_path / name).open("ab") as file:
            file.write(piece)
    record = read_record(tmp_path)
    assert record.events == [{"at": 24_000, "type": "note", "text": "line\u2028break\n and 中文"}]
    assert record.audio().shape == (24_000, 2)


def test_compression_loses_nothing(recorder, tmp_path):
    compress(tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["audio.flac", "events.jsonl"]
    assert read_record(tmp_path).audio()[:, 1].tobytes() == tone(440, 1)


async def test_a_failed_write_is_made_good_once(recorder, tmp_path, monkeypatch):
    def full_disk(descriptor, data, write=os.write):
        write(descriptor, data[:9])
        raise OSError("No space left on device")

    recorder.event("note", text="second")
    with monkeypatch.context() as patch, pytest.raises(OSError):
        patch.setattr("arena.record.writer.os", SimpleNamespace(**vars(os) | {"write": full_disk}))
        await recorder.sync()
    await recorder.sync()
    assert len(read_record(tmp_path).events) == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"format": "arena-record", "version": 99}\n', "newer release"),
        ('{"format": "arena-record", "version": 1}\n{oops\n{}\n', "line 2"),
        ("", "no header"),
    ],
)
def test_an_unreadable_record_says_why(tmp_path, text, cause):
    (tmp_path / "events.jsonl").write_text(text)
    with pytest.raises(UnreadableRecord, match=cause):
        read_record(tmp_path)
