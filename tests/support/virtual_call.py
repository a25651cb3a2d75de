"""The conversation loop on a virtual clock, between a scripted caller and any agent link."""

import asyncio

import numpy as np

from arena.agents.protocol import RELAY_RATE, Ready
from arena.call.conversation import Conversation
from arena.call.endings import Ending
from arena.call.frames import FRAME_BYTES, FRAME_SECONDS
from arena.record.reader import read_record
from arena.record.writer import Recorder
from arena.tools.backend import Backend


def steepest(pcm):
    """The largest step between two samples, which a click would exceed."""
    return np.abs(np.diff(np.frombuffer(pcm, "<i2").astype(int))).max()


class VirtualClock:
    """Time passes only with the audio, and other sleepers wake as it does."""

    def __init__(self):
        self.now = 0.0

    def time(self):
        return self.now

    async def sleep(self, seconds):
        until = self.now + seconds
        if seconds <= FRAME_SECONDS * 1.01:
            self.now = until
        await asyncio.sleep(0)
        while self.now < until:
            await asyncio.sleep(0)


class FakeTransport:
    muted = False

    def __init__(self, speech=b"", frames=100, then=Ending.HUNG_UP, connected=True):
        self.speech, self.frames, self.then, self.connected = speech, frames, then, connected
        self.played = []

    @property
    def ending(self):
        return self.then if len(self.played) >= self.frames else None

    def hear(self):
        start = len(self.played) * FRAME_BYTES
        return self.speech[start : start + FRAME_BYTES].ljust(FRAME_BYTES, b"\0")

    def play(self, frame):
        self.played.append(frame)

    def announce_start(self):
        pass

    def statistics(self):
        return {}


class FakeLink:
    """Sends `script[n]` when it has been sent n messages."""

    def __init__(self, script=None, ready=True):
        self.script, self.received = script or {}, []
        self.events = asyncio.Queue()
        if ready:
            self.events.put_nowait(Ready())

    def send(self, message):
        self.received.append(message)
        for event in self.script.get(len(self.received), ()):
            self.events.put_nowait(event)

    async def receive(self):
        return await self.events.get()


async def hold(folder, scenario, transport, link, time_limit=60, clock=None):
    backend, recorder = Backend(scenario, scenario.first_variant), Recorder(folder, RELAY_RATE)
    call = Conversation(transport, link, backend, recorder, time_limit, clock or VirtualClock())
    return await call.run(), read_record(folder)
