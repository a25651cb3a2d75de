"""Opus at the relay's rate. It calls libopus, as PyAV has no concealment or error correction."""

import ctypes
import ctypes.util
import functools
import importlib.util
from pathlib import Path

from arena.agents.protocol import RELAY_RATE
from arena.base.problems import InputError
from arena.call.frames import FRAME_SAMPLES, SILENCE

BITRATE = 96_000
INSTALL_ADVICE = (
    "Install PyAV's wheel, which holds it: `pip install --force-reinstall --only-binary av av`. "
    "Or install it for the system: `apt install libopus0` or `brew install opus`."
)

_COMPLEXITY = 2
# After this much silence the encoder has settled, and only repeats one packet.
_SETTLING_FRAMES = 10
_LOW_DELAY = 2051
_SET_BITRATE = 4002
_SET_COMPLEXITY = 4010
_SET_VBR_CONSTRAINT = 4020
_MAX_PACKET_BYTES = 1275
_MAX_SAMPLES = RELAY_RATE * 120 // 1000


@functools.cache
def library() -> ctypes.CDLL:
    """Load the copy in PyAV's wheel, or else the system's."""
    path = _bundled_library() or ctypes.util.find_library("opus")
    try:
        # PyDLL keeps the interpreter's lock: winning it back can take longer than a frame's work.
        return _declared(ctypes.PyDLL(str(path or "libopus")))
    except (OSError, AttributeError) as error:
        cause = f"cannot be loaded, and calls need it. {INSTALL_ADVICE}"
        raise InputError.at("libopus", None, cause) from error


def _bundled_library() -> Path | None:
    spec = importlib.util.find_spec("av")  # Importing PyAV would load all of FFmpeg.
    assert spec and spec.origin
    package = Path(spec.origin).parent
    found = [*package.parent.glob("av.libs/*opus*"), *package.glob(".dylibs/*opus*")]
    return found[0] if found else None


def _declared(opus: ctypes.CDLL) -> ctypes.CDLL:
    pointer, number = ctypes.c_void_p, ctypes.c_int
    opus.opus_encoder_init.argtypes = [pointer, number, number, number]
    # Only the fixed arguments are declared, as Apple's ARM passes the others differently.
    opus.opus_encoder_ctl.argtypes = [pointer, number]
    opus.opus_encode.argtypes = [pointer, pointer, number, pointer, number]
    opus.opus_decoder_init.argtypes = [pointer, number, number]
    opus.opus_decode.argtypes = [pointer, pointer, number, pointer, number, number]
    return opus


class Encoder:
    def __init__(self, bitrate: int = BITRATE) -> None:
        self._opus = library()
        self._state = ctypes.create_string_buffer(self._opus.opus_encoder_get_size(1))
        self._packet = ctypes.create_string_buffer(_MAX_PACKET_BYTES)
        self._bytes = memoryview(self._packet)
        self._last_packet = b""
        self._silent_frames = 0
        _checked(self._opus.opus_encoder_init(self._state, RELAY_RATE, 1, _LOW_DELAY))
        settings = {_SET_BITRATE: bitrate, _SET_COMPLEXITY: _COMPLEXITY, _SET_VBR_CONSTRAINT: 0}
        for request, value in settings.items():
            _checked(self._opus.opus_encoder_ctl(self._state, request, ctypes.c_int(value)))

    def encode(self, frame: bytes) -> bytes:
        self._silent_frames = self._silent_frames + 1 if frame == SILENCE else 0
        if self._silent_frames > _SETTLING_FRAMES:
            return self._last_packet
        assert len(frame) == 2 * FRAME_SAMPLES
        size = self._opus.opus_encode(
            self._state, frame, FRAME_SAMPLES, self._packet, _MAX_PACKET_BYTES
        )
        self._last_packet = self._bytes[: _checked(size)].tobytes()
        return self._last_packet


class Decoder:
    def __init__(self) -> None:
        self._opus = library()
        self._state = ctypes.create_string_buffer(self._opus.opus_decoder_get_size(1))
        self._pcm = ctypes.create_string_buffer(2 * _MAX_SAMPLES)
        self._bytes = memoryview(self._pcm)
        _checked(self._opus.opus_decoder_init(self._state, RELAY_RATE, 1))

    def decode(self, packet: bytes) -> bytes:
        """Empty if the packet is damaged."""
        return self._run(packet, _MAX_SAMPLES, 0)

    def conceal(self, following: bytes | None = None) -> bytes:
        """A frame in place of a lost one, rebuilt from the following packet if that has a copy."""
        rebuilt = self._run(following, FRAME_SAMPLES, 1) if following else b""
        return rebuilt or self._run(None, FRAME_SAMPLES, 0)

    def _run(self, packet: bytes | None, samples: int, recover: int) -> bytes:
        size = len(packet or b"")
        count = self._opus.opus_decode(self._state, packet, size, self._pcm, samples, recover)
        return self._bytes[: 2 * max(count, 0)].tobytes()


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(f"libopus failed with error {result}")
    return result
