"""Code leads: it fills in one tool's arguments like a form, reads them back, and then calls it.

The language model only breaks ties between tools, picks out free text, and answers questions.
"""

import re
from dataclasses import dataclass, field
from typing import Any

from arena.agents.dialogue import chat, phrases
from arena.agents.dialogue.base import Dialogue, Floor
from arena.agents.dialogue.understanding import Understanding, agreement, is_farewell
from arena.agents.protocol import Briefing, ToolSpec
from arena.values.evidence import Evidence, Schema, leaves
from arena.values.kinds import Locale

_MAX_SENTENCES = 3


@dataclass
class _State:
    evidence: Evidence
    messages: list[chat.Message]
    tool: ToolSpec | None = None
    # Kept from one form to the next, so that nobody is asked their name twice.
    values: dict[str, Any] = field(default_factory=dict)
    asked: str | None = None
    confirming: bool = False


class FormLed(Dialogue[_State]):
    def __init__(self, briefing: Briefing, model: chat.ChatModel) -> None:
        self._model, self._tools = model, briefing.tools
        self._locale = Locale(briefing.today, briefing.region)
        self.state = _State(Evidence(self._locale), chat.opening(briefing))

    async def warm_up(self) -> None:
        # With tools, the model is asked too rarely to be worth the processor time.
        if not self._tools:
            await chat.read_ahead(self._model, {"messages": self.state.messages})

    async def respond(self, text: str, floor: Floor) -> None:
        state = self.state
        state.evidence.said.append(text)
        state.messages.append({"role": "user", "content": text})
        reader = Understanding(self._model, state.evidence, floor)
        words = await self._lead(text, reader, floor) if self._tools else None
        if words is None:
            words = await self._chat(floor)
        else:
            await floor.say(words)
        state.messages.append({"role": "assistant", "content": words})

    async def _lead(self, text: str, reader: Understanding, floor: Floor) -> str | None:
        """What to say, or None to leave that to the language model."""
        state = self.state
        if state.tool is None:
            if is_farewell(text):
                return "Thank you for calling. Goodbye."
            state.tool = await reader.wanted_tool(text, self._tools)
            if state.tool is None:
                return None
        changes = await reader.values(text, state.tool, state.values, state.asked)
        changed = any(state.values.get(name) != value for name, value in changes.items())
        state.values |= changes
        other = None if changed else reader.other_named_tool(text, state.tool, self._tools)
        if other and (other.writes or not self._missing(other)):
            return await self._switch(other, floor)
        if state.confirming and not changed:
            return await self._on_confirmation(text, state.tool, reader, floor)
        return await self._next_step(state.tool, floor)

    async def _switch(self, tool: ToolSpec, floor: Floor) -> str:
        """A look-up is an aside, after which the form goes on. Another write replaces the form."""
        if tool.writes:
            self.state.tool = tool
            return await self._next_step(tool, floor)
        return await self._run(tool, floor)

    async def _on_confirmation(
        self, text: str, tool: ToolSpec, reader: Understanding, floor: Floor
    ) -> str:
        agreed = agreement(text)
        if agreed:
            return await self._submit(tool, floor)
        if name := reader.named_parameter(text, tool):
            self.state.values.pop(name, None)
            return self._ask(tool, name)
        return "What should I change?" if agreed is False else "Is that right, yes or no?"

    async def _next_step(self, tool: ToolSpec, floor: Floor) -> str:
        if missing := self._missing(tool):
            return self._ask(tool, missing[0])
        if not tool.writes:
            return await self._submit(tool, floor)
        self.state.asked, self.state.confirming = None, True
        details = ", ".join(
            phrases.read_back(name, _properties(tool)[name], value, self._locale)
            for name, value in self._arguments(tool).items()
        )
        return f"Let me check. {phrases.plain(tool.name).capitalize()}: {details}. Is that right?"

    def _ask(self, tool: ToolSpec, name: str) -> str:
        again = self.state.asked == name
        self.state.asked, self.state.confirming = name, False
        return "Sorry, I didn't get that. " * again + phrases.question(
            name, _properties(tool)[name]
        )

    async def _submit(self, tool: ToolSpec, floor: Floor) -> str:
        state = self.state
        arguments = self._arguments(tool)
        result = await self._call(tool, floor)
        words = phrases.spoken_result(result, arguments, self._locale)
        state.asked, state.confirming = None, False
        if "error" in result:
            return f"{words} {await self._offer_alternatives(tool, str(result['error']), floor)}"
        state.tool = None
        return f"{'All done. ' * tool.writes}{words} What else can I do for you?"

    async def _offer_alternatives(self, tool: ToolSpec, refusal: str, floor: Floor) -> str:
        arguments = self._arguments(tool)
        blamed = [
            name
            for name, value in arguments.items()
            if any(re.search(rf"\b{re.escape(str(v))}\b", refusal) for v in leaves(value))
            or refusal.startswith(f"{name}:")
        ]
        options = ""
        for lookup in self._tools:
            keys = set(self._arguments(lookup))
            runnable = not lookup.writes and not self._missing(lookup)
            if runnable and keys < set(arguments) and not keys.issuperset(blamed):
                options = await self._run(lookup, floor)
                blamed = [name for name in blamed if name not in keys]
                break
        if not blamed:
            self.state.confirming = True
            return f"{options} Shall I try again?"
        self.state.values.pop(blamed[-1])
        return f"{options} {self._ask(tool, blamed[-1])}"

    async def _run(self, tool: ToolSpec, floor: Floor) -> str:
        arguments = self._arguments(tool)
        return phrases.spoken_result(await self._call(tool, floor), arguments, self._locale)

    async def _call(self, tool: ToolSpec, floor: Floor) -> dict[str, Any]:
        result = await floor.use_tool(tool.name, self._arguments(tool))
        self.state.evidence.add_result(result)
        # A later form may need what came back, such as the id of a booking to cancel.
        self.state.values |= {
            name: value
            for name, value in result.items()
            if name != "error" and not isinstance(value, list | dict)
        }
        return result

    async def _chat(self, floor: Floor) -> str:
        say = chat.speaker(floor, self._locale, _MAX_SENTENCES)
        messages = self.state.messages
        request: dict[str, Any] = {
            "messages": messages[:1] + messages[-2:] if self._tools else messages
        }
        request |= {"max_tokens": 120}
        return " ".join((await chat.ask(self._model, request, floor, say)).sentences)

    def _arguments(self, tool: ToolSpec) -> dict[str, Any]:
        values = self.state.values
        return {name: values[name] for name in _properties(tool) if name in values}

    def _missing(self, tool: ToolSpec) -> list[str]:
        return [n for n in tool.parameters.get("required", ()) if n not in self.state.values]


def _properties(tool: ToolSpec) -> dict[str, Schema]:
    return dict(tool.parameters.get("properties", {}))
