"""Plays the caller back, for the microphone check."""

from arena.agents import protocol as p
from arena.agents.link import PushingLink


class EchoLink(PushingLink):
    def __init__(self) -> None:
        super().__init__()
        self.push(p.Ready())

    def send(self, message: p.ToAgent) -> None:
        if isinstance(message, p.CallerAudio):
            self.push(p.AgentAudio("echo", message.pcm))

    async def close(self) -> None:
        pass
