"""Opus at the relay's rate: through libopus where it can be loaded, and through PyAV elsewhere."""

from arena.call.frames import SILENCE
from arena.call.relay import libopus, pyav_opus

BITRATE, COMPLEXITY = 96_000, 2
# After this much silence the encoder has settled, and only repeats one packet.
_SETTLING_FRAMES = 10


class Encoder:
    def __init__(self, bitrate: int = BITRATE, complexity: int = COMPLEXITY) -> None:
        library = libopus.library()
        self._encode = (
            libopus.Encoder(library, bitrate, complexity).encode
            if library
            else pyav_opus.Encoder(bitrate, complexity).encode
        )
        self._packet = b""
        self._silent_frames = 0

    def encode(self, frame: bytes) -> bytes:
        self._silent_frames = self._silent_frames + 1 if frame == SILENCE else 0
        if self._silent_frames <= _SETTLING_FRAMES:
            self._packet = self._encode(frame)
        return self._packet


class Decoder:
    def __init__(self) -> None:
        library = libopus.library()
        decoder = libopus.Decoder(library) if library else pyav_opus.Decoder()
        self.decode, self.conceal = decoder.decode, decoder.conceal
