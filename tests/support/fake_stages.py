"""Stand-ins for a cascade's models and for its hold on the call."""

import json

from arena.tools.backend import Backend


class FakeModel:
    """Gives the answers in turn: text, or a tool's name and arguments."""

    warms_up = False

    def __init__(self, *answers):
        self.answers, self.requests = list(answers), []

    async def stream(self, request):
        self.requests.append(json.loads(json.dumps(request)))
        answer = self.answers.pop(0)
        if isinstance(answer, str):
            deltas = [{"content": character} for character in answer]
        else:
            function = {"name": answer[0], "arguments": json.dumps(answer[1])}
            deltas = [{"tool_calls": [{"index": 0, "function": function}]}]
        for delta in deltas:
            yield {"choices": [{"delta": delta}]}


class FakeFloor:
    def __init__(self, scenario):
        self.backend = Backend(scenario, scenario.first_variant)
        self.said, self.outcomes = [], []

    async def say(self, text):
        self.said.append(text)

    async def use_tool(self, name, arguments):
        self.outcomes.append(self.backend.call(name, arguments))
        return self.outcomes[-1].result

    def note(self, text):
        pass

    def count(self, amounts):
        pass
