"""A caller without a browser: WebRTC, paced audio, and all that it heard."""

import asyncio
import contextlib
import json
import time

import httpx
import numpy as np
from aiortc import RTCConfiguration, RTCPeerConnection, RTCSessionDescription

from arena.agents.protocol import RELAY_RATE
from arena.call import webrtc
from arena.call.frames import FRAME_BYTES, FRAME_SECONDS, has_sound
from arena.call.rtp_audio import RtpAudio, add_opus_track

webrtc.offer_loopback_too()


def strongest_hertz(samples, rate=RELAY_RATE):
    return round(np.abs(np.fft.rfft(samples)).argmax() * rate / len(samples), -1)


class Phone:
    def __init__(self):
        self.sent, self.heard = [], []
        self.started, self.ended = asyncio.Event(), asyncio.Event()
        self.peer = RTCPeerConnection(RTCConfiguration(iceServers=[]))
        self._audio = None
        self._channel = self.peer.createDataChannel("control")
        self._channel.on("message", lambda text: getattr(self, json.loads(text)["type"]).set())
        self._unsent = bytearray()
        self._pacer = None

    async def dial(self, client, path, **more):
        track = await add_opus_track(self.peer)
        await self.peer.setLocalDescription(await self.peer.createOffer())
        offer = {"sdp": self.peer.localDescription.sdp, "type": "offer"}
        response = await client.post(path, json=offer | more)
        if response.is_success:
            answer = RTCSessionDescription(response.json()["sdp"], "answer")
            await self.peer.setRemoteDescription(answer)
            self._audio = RtpAudio(track, offer["sdp"])
            await asyncio.wait_for(self.started.wait(), 20)
            self._pacer = asyncio.create_task(self._pace())
        return response

    async def say(self, pcm):
        self._unsent += pcm
        while self._unsent:
            await asyncio.sleep(FRAME_SECONDS)

    async def hear_reply(self, quiet=0.3, patience=15):
        """Waits for sound and then for quiet. False if no sound came."""
        first, deadline = len(self.heard), time.monotonic() + patience
        frames = int(quiet / FRAME_SECONDS)
        while not any(map(has_sound, self.heard[first:])):
            if time.monotonic() > deadline or self.ended.is_set():
                return False
            await asyncio.sleep(0.1)
        while any(map(has_sound, self.heard[-frames:])):
            await asyncio.sleep(0.1)
        return True

    def go_silent(self):
        """Stops sending packets, as when the network is gone."""
        self._pacer.cancel()

    async def hang_up(self):
        if not self.ended.is_set():
            self._channel.send(json.dumps({"type": "hang_up"}))
            await asyncio.wait_for(self.ended.wait(), 10)

    async def aclose(self):
        if self._pacer:
            self._pacer.cancel()
        await self.peer.close()

    async def _pace(self):
        due = time.monotonic()
        while True:
            frame = bytes(self._unsent[:FRAME_BYTES]).ljust(FRAME_BYTES, b"\0")
            del self._unsent[:FRAME_BYTES]
            self._audio.play(frame)
            self.sent.append(frame)
            self.heard.append(self._audio.hear())
            due += FRAME_SECONDS
            await asyncio.sleep(due - time.monotonic())


class Participant:
    """Goes through the same requests as the page."""

    def __init__(self, server):
        self.client = httpx.AsyncClient(base_url=server.url, trust_env=False, timeout=30)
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
