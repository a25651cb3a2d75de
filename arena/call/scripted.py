"""A caller that follows a script, as a transport for the conversation loop."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator

from arena.call.endings import Ending
from arena.call.frames import FRAME_BYTES, FRAME_SECONDS, SILENCE, has_sound

PATIENCE_SECONDS = 30
END_OF_GREETING_SECONDS = 1.2


class ScriptedCaller(ABC):
    """`agent_sound` says, for each frame so far, whether the agent made a sound."""

    muted = False
    connected = True

    def __init__(self) -> None:
        self.ending: Ending | None = None
        self.agent_sound: list[bool] = []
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

    def _hear_greeting(self, least_seconds: float = 0) -> Iterator[bytes]:
        while not self.agent_sound:  # The loop also listens while it waits for the agent.
            yield SILENCE
        yield from self._until(lambda: sum(self.agent_sound) * FRAME_SECONDS > least_seconds)
        yield from self._until(lambda: self._quiet_for(END_OF_GREETING_SECONDS))

    @abstractmethod
    def _converse(self) -> Iterator[bytes]:
        """Yields the caller's frames. The caller hangs up after the last one."""

    def _until(self, condition: Callable[[], bool]) -> Iterator[bytes]:
        for _ in range(int(PATIENCE_SECONDS / FRAME_SECONDS)):
            if condition():
                return
            yield SILENCE

    def _quiet_for(self, seconds: float) -> bool:
        return not any(self.agent_sound[-int(seconds / FRAME_SECONDS) :])


def frames_of(pcm: bytes) -> Iterator[bytes]:
    for start in range(0, len(pcm), FRAME_BYTES):
        yield pcm[start : start + FRAME_BYTES].ljust(FRAME_BYTES, b"\0")
