"""A caller who waits for the greeting, plays one instruction, and hears the answer out."""

from collections.abc import Iterator

from arena.call.frames import FRAME_BYTES, FRAME_SECONDS, SILENCE
from arena.call.scripted import ScriptedCaller, frames_of

# Long, since an answer that guides a breath or counts down has real pauses.
_END_OF_ANSWER_SECONDS = 4
_LONGEST_ANSWER_SECONDS = 90
_MARGIN_SECONDS = 0.3
_SILENT_ANSWER_SECONDS = 2

Span = tuple[float, float]


class ClipCaller(ScriptedCaller):
    def __init__(self, pcm: bytes) -> None:
        super().__init__()
        self._pcm = pcm
        self._began: int | None = None

    def spans(self) -> dict[str, Span] | None:
        """Where the instruction and the answer are in the record. None if it was never played."""
        if (began := self._began) is None:
            return None
        start, asked = began * FRAME_SECONDS, len(self._pcm) / FRAME_BYTES * FRAME_SECONDS
        sounds = [i for i, sound in enumerate(self.agent_sound) if sound and i >= began]
        answer = (start, start + _SILENT_ANSWER_SECONDS)
        if sounds:
            first, last = sounds[0] * FRAME_SECONDS, sounds[-1] * FRAME_SECONDS
            answer = (max(first - _MARGIN_SECONDS, start), last + _MARGIN_SECONDS)
        return {"instruction": (start, start + asked), "answer": answer}

    def _converse(self) -> Iterator[bytes]:
        yield from self._hear_greeting()
        self._began = len(self.agent_sound)
        yield from frames_of(self._pcm)
        asked = len(self.agent_sound)
        yield from self._until(lambda: any(self.agent_sound[asked:]))
        for _ in range(int(_LONGEST_ANSWER_SECONDS / FRAME_SECONDS)):
            if self._quiet_for(_END_OF_ANSWER_SECONDS):
                return
            yield SILENCE
