"""A participant without a browser."""

import asyncio
import contextlib
import itertools
import time

import httpx
import numpy as np

from arena.agents.protocol import RELAY_RATE
from arena.call.frames import FRAME_SECONDS, has_sound
from arena.call.relay import ice
from arena.rehearsal.lines import phone as simulated

ice.offer_loopback_too()


def strongest_hertz(samples, rate=RELAY_RATE):
    return round(np.abs(np.fft.rfft(samples)).argmax() * rate / len(samples), -1)


class Phone(simulated.Phone):
    """A test must not go on after a call that never began, or never ended."""

    async def dial(self, *given, **choice):
        response = await super().dial(*given, **choice)
        assert self.started.is_set() or not response.is_success
        return response

    async def say(self, pcm):
        self.queue(pcm)
        while self.is_speaking:
            await asyncio.sleep(FRAME_SECONDS)

    async def hear_reply(self, quiet=0.3, patience=15):
        """Waits for sound and then for quiet. False if no sound came."""
        first, deadline = len(self.heard), time.monotonic() + patience
        while not any(map(has_sound, self.heard[first:])):
            if time.monotonic() > deadline or self.ended.is_set():
                return False
            await asyncio.sleep(0.1)
        while any(map(has_sound, self.heard[-int(quiet / FRAME_SECONDS) :])):
            await asyncio.sleep(0.1)
        return True

    async def hang_up(self):
        await super().hang_up()
        assert self.ended.is_set()


class Alternating(httpx.AsyncHTTPTransport):
    """Sends each request to the next replica, as a proxy without sticky routing does."""

    def __init__(self, urls):
        super().__init__(trust_env=False)
        self._ports = itertools.cycle(httpx.URL(url).port for url in urls)

    async def handle_async_request(self, request):
        request.url = request.url.copy_with(port=next(self._ports))
        return await super().handle_async_request(request)


class Participant:
    """Goes through the same requests as the page."""

    def __init__(self, *servers):
        urls = [server.url for server in servers]
        self.client = httpx.AsyncClient(base_url=urls[0], transport=Alternating(urls), timeout=30)
        self.battle = None

    async def join(self):
        await self.client.post("/api/participants")
        await self.client.post("/api/microphone-checked")
        await self.next_battle()
        return self

    async def next_battle(self):
        self.battle = (await self.client.post("/api/battles")).json()["battle"]["id"]

    def path(self, rest):
        return f"/api/battles/{self.battle}/{rest}"

    @contextlib.asynccontextmanager
    async def call(self, side):
        async with contextlib.aclosing(Phone()) as phone:
            (await phone.dial(self.client, self.path(f"calls/{side}"))).raise_for_status()
            yield phone

    async def after_call(self):
        async with asyncio.timeout(30):
            while True:
                battle = (await self.client.get("/api/state")).json()["battle"]
                if battle["step"] != "in_call":
                    return battle
                await asyncio.sleep(0.1)

    async def answer(self, side, completed="yes"):
        await self.after_call()
        return await self.client.post(self.path(f"answers/{side}"), json={"completed": completed})

    async def vote(self, choice, comment=""):
        return await self.client.post(
            self.path("vote"), json={"choice": choice, "comment": comment}
        )
