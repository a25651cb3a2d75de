"""The callers of `arena agents`: one asks a question and interrupts the answer, one listens."""

from collections.abc import Callable, Iterator
from pathlib import Path

import soundfile

from arena.call.endings import Ending
from arena.call.frames import FRAME_BYTES, FRAME_SECONDS, SILENCE, has_sound

CHECK_FOLDER = Path(__file__).parent / "check"

PATIENCE_SECONDS = 30
_END_OF_GREETING_SECONDS = 1.2
_PASSAGE_SECONDS = 7
_LISTEN_SECONDS = 1.5


class CheckCaller:
    """A transport for the conversation's loop. Its marks count frames."""

    muted = False
    connected = True

    def __init__(self) -> None:
        self.ending: Ending | None = None
        self.tool_was_answered: Callable[[], bool] = bool
        self.agent_sound: list[bool] = []
        self.asked_at: int | None = None
        self.answered_at: int | None = None
        self.interrupted_at: int | None = None
        self._script = self._converse()

    def hear(self) -> bytes:
        if (frame := next(self._script, None)) is None:
            self.ending = Ending.HUNG_UP
        return frame or SILENCE

    def play(self, frame: bytes) -> None:
        self.agent_sound.append(has_sound(frame))

    def announce_start(self) -> None:
        self.agent_sound.clear()

    def statistics(self) -> dict[str, int]:
        return {}

    def _hear_greeting(self) -> Iterator[bytes]:
        while not self.agent_sound:  # The loop also listens while it waits for the agent.
            yield SILENCE
        yield from self._until(lambda: any(self.agent_sound))
        yield from self._until(lambda: self._quiet_for(_END_OF_GREETING_SECONDS))

    def _converse(self) -> Iterator[bytes]:
        yield from self._hear_greeting()
        for frame in _clip("question"):
            self.asked_at = len(self.agent_sound) if has_sound(frame) else self.asked_at
            yield frame
        yield from self._until(self.tool_was_answered)
        if self.tool_was_answered():
            self.answered_at = answered_at = len(self.agent_sound)
            yield from self._until(
                lambda: (
                    sum(self.agent_sound[answered_at:]) * FRAME_SECONDS > _LISTEN_SECONDS
                    and self.agent_sound[-1]
                )
            )
        if self.agent_sound[-1]:
            self.interrupted_at = len(self.agent_sound)
            yield from _clip("interruption")

    def _until(self, condition: Callable[[], bool]) -> Iterator[bytes]:
        for _ in range(int(PATIENCE_SECONDS / FRAME_SECONDS)):
            if condition():
                return
            yield SILENCE

    def _quiet_for(self, seconds: float) -> bool:
        return not any(self.agent_sound[-int(seconds / FRAME_SECONDS) :])


class Listener(CheckCaller):
    """Says nothing, keeps a long greeting, and hangs up after it."""

    def __init__(self) -> None:
        super().__init__()
        self.pcm = bytearray()

    def play(self, frame: bytes) -> None:
        super().play(frame)
        self.pcm += frame

    def _converse(self) -> Iterator[bytes]:
        while not self.agent_sound:
            yield SILENCE
        # A slow voice leaves long pauses between sentences, which are not the end.
        yield from self._until(lambda: sum(self.agent_sound) * FRAME_SECONDS > _PASSAGE_SECONDS)
        yield from self._until(lambda: self._quiet_for(_END_OF_GREETING_SECONDS))


def _clip(name: str) -> Iterator[bytes]:
    return frames_of(soundfile.read(CHECK_FOLDER / f"{name}.flac", dtype="int16")[0].tobytes())


def frames_of(pcm: bytes) -> Iterator[bytes]:
    for start in range(0, len(pcm), FRAME_BYTES):
        yield pcm[start : start + FRAME_BYTES].ljust(FRAME_BYTES, b"\0")
