import pytest

from arena.call.relay import libopus


@pytest.fixture(params=["libopus", "fallback"])
def either_codec(request, monkeypatch):
    if request.param == "fallback":
        monkeypatch.setattr(libopus, "library", lambda: None)
    else:
        assert libopus.library()
