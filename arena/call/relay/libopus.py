"""libopus, called directly: PyAV offers neither concealment nor error correction."""

import ctypes
import ctypes.util
import functools
from pathlib import Path

import av

from arena.agents.protocol import RELAY_RATE
from arena.call.frames import FRAME_SAMPLES

_LOW_DELAY = 2051
_SET_BITRATE, _SET_COMPLEXITY, _SET_VBR_CONSTRAINT = 4002, 4010, 4020
_MAX_PACKET_BYTES = 1275
_MAX_SAMPLES = RELAY_RATE * 120 // 1000


@functools.cache
def library() -> ctypes.CDLL | None:
    """The copy in PyAV's wheel, or else the system's, or none."""
    package = Path(av.__file__).parent
    bundled = [*package.parent.glob("av.libs/*opus*"), *package.glob(".dylibs/*opus*")]
    path = str(bundled[0]) if bundled else ctypes.util.find_library("opus")
    try:
        # PyDLL keeps the interpreter's lock: winning it back can take longer than a frame's work.
        return _declared(ctypes.PyDLL(path)) if path else None
    except (OSError, AttributeError):
        return None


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
    def __init__(self, opus: ctypes.CDLL, bitrate: int, complexity: int) -> None:
        self._opus = opus
        self._state = ctypes.create_string_buffer(self._opus.opus_encoder_get_size(1))
        self._packet = ctypes.create_string_buffer(_MAX_PACKET_BYTES)
        self._bytes = memoryview(self._packet)
        _checked(self._opus.opus_encoder_init(self._state, RELAY_RATE, 1, _LOW_DELAY))
        settings = {_SET_BITRATE: bitrate, _SET_COMPLEXITY: complexity, _SET_VBR_CONSTRAINT: 0}
        for request, value in settings.items():
            _checked(self._opus.opus_encoder_ctl(self._state, request, ctypes.c_int(value)))

    def encode(self, frame: bytes) -> bytes:
        assert len(frame) == 2 * FRAME_SAMPLES
        size = self._opus.opus_encode(
            self._state, frame, FRAME_SAMPLES, self._packet, _MAX_PACKET_BYTES
        )
        return self._bytes[: _checked(size)].tobytes()


class Decoder:
    def __init__(self, opus: ctypes.CDLL) -> None:
        self._opus = opus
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
