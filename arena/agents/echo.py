"""Plays the caller back, for the microphone check."""

from arena.agents import protocol as p


class Echo(p.Agent[p.Settings]):
    async def converse(self, line: p.Line) -> None:
        line.send(p.Ready())
        async for message in line:
            if isinstance(message, p.CallerAudio):
                line.send(p.AgentAudio("echo", message.pcm))
