"""The model leads, and code helps where a very small one is slow or goes wrong."""

import itertools
import json
import re
from typing import Any

from arena.agents.dialogue import agenda, chat, guard, phrases
from arena.agents.dialogue.base import Turn
from arena.agents.dialogue.model_led import ModelLed
from arena.agents.dialogue.understanding import agreement

_SEEKS_CONSENT = re.compile(r"(?i)\b(confirm|would you like (me )?to|shall I|is that)\b")


class Assisted(ModelLed):
    max_sentences = 3
    max_tokens = 200

    def _request(self) -> dict[str, Any]:
        request = super()._request()
        *_, before, last = self.state.messages
        consent = last["role"] == "user" and agreement(last["content"])
        if skipped := self._skipped_identification():
            nudge = {"role": "user", "content": f"Call {skipped} now."}
            request["messages"] = [*self.state.messages, nudge]
        # After a yes, the model otherwise says that the thing is done, and does nothing.
        elif self._tools and consent and _SEEKS_CONSENT.search(before.get("content", "")):
            nudge = {"role": "user", "content": f"{last['content']} Call the tool now."}
            request["messages"] = [*self.state.messages[:-1], nudge]
        return request

    def _skipped_identification(self) -> str | None:
        """Names the tool that identifies the caller, if a write was refused without it."""
        calls = [
            (call["function"]["name"], "error" in json.loads(answer["content"]))
            for asking, answer in itertools.pairwise(self.state.messages)
            for call in asking.get("tool_calls", ())
        ]
        if not any(refused and self._writes(name) for name, refused in calls):
            return None
        first = next((name for name, tool in self._tools.items() if agenda.identifies(tool)), None)
        return None if (first, False) in calls else first

    def _writes(self, name: str) -> bool:
        return name in self._tools and self._tools[name].writes

    async def _on_call_named(self, name: str, turn: Turn) -> bool:
        """Stops a call that lacks a value. Otherwise asks to wait, as arguments take seconds."""
        if name in self._tools and guard.never_given(self._tools[name], self.state.evidence):
            return False
        await turn.say("One moment.")
        return True

    async def _use_tool(self, call: chat.ProposedCall, turn: Turn) -> bool:
        tool = self._tools.get(call.name)
        if tool and (missing := guard.never_given(tool, self.state.evidence)):
            await self._ask_for(tool, missing[0], turn)
            return False
        return await super()._use_tool(call, turn)

    async def _on_result(
        self, tool: str, arguments: Any, result: dict[str, Any], turn: Turn
    ) -> bool:
        """Speaks the result by code, since the model would say "6:30" for 16:30."""
        known = arguments if isinstance(arguments, dict) else {}
        if self._writes(tool) and self._skipped_identification():
            return True
        words = phrases.spoken_result(result, known, self._locale)
        if "error" not in result and self._writes(tool):
            words = f"All done. {words}"
        await self._say(words.strip() or "I found nothing more.", turn)
        return False
