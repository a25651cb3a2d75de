"""Follows who has made a sound, to tell a caller who never tried from one who was kept waiting."""

from arena.call.frames import FRAME_SECONDS, has_sound

PAUSE_SECONDS = 0.7
TRIED_SPEECH_SECONDS = 1
# A caller who gives up after waiting this long, for a greeting or an answer, is not to blame.
ANSWER_SECONDS = 4
# The agent's sound is looked at this often, which is enough to tell whether it answered.
_LOOK_SECONDS = 0.1
# A click or half a word is no greeting.
_GREETING_LOOKS = 3


class Exchange:
    def __init__(self) -> None:
        self.speech_frames = 0
        self._seconds = self._unanswered_seconds = 0.0
        self._agent_looks = 0
        self._caller_sounded_at = self._agent_sounded_at = float("-inf")

    def follow_caller(self, frame: bytes, seconds: float) -> bool:
        """Notes the frame, and says whether the caller begins to speak with it, after a pause."""
        self._seconds = seconds
        if not has_sound(frame):
            if self._caller_sounded_at > self._agent_sounded_at:
                self._unanswered_seconds += FRAME_SECONDS
            return False
        begins = seconds - self._caller_sounded_at > PAUSE_SECONDS
        self.speech_frames += 1
        self._caller_sounded_at = seconds
        return begins

    def follow_agent(self, frame: bytes, seconds: float) -> None:
        if seconds - self._agent_sounded_at > _LOOK_SECONDS and has_sound(frame):
            self._agent_looks += 1
            self._agent_sounded_at, self._unanswered_seconds = seconds, 0

    @property
    def caller_spoke(self) -> bool:
        return self.speech_frames * FRAME_SECONDS >= TRIED_SPEECH_SECONDS

    @property
    def caller_waits_in_vain(self) -> bool:
        """For a greeting or an answer. Saying "Hello?" again does not start the wait anew."""
        if self._agent_looks < _GREETING_LOOKS and self._seconds >= ANSWER_SECONDS:
            return True
        return self._unanswered_seconds >= ANSWER_SECONDS
