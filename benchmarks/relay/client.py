"""A caller that only sends prepared packets, and stamps each packet out and in."""

import asyncio
import json
import random
import time

import httpx
import numpy as np
from aiortc import RTCConfiguration, RTCPeerConnection, RTCSessionDescription

from arena.call.frames import FRAME_SECONDS, RTP_RATE
from arena.call.relay.rtp import RtpSession
from arena.call.relay.rtp_audio import add_opus_track
from arena.call.relay.srtp import SrtpWire
from benchmarks.relay.sounds import caller_packets

LATE_SECONDS = 0.02
SETTLING_SECONDS = 2


class Caller:
    def __init__(self) -> None:
        self.loss = 0.0
        self.sent: list[tuple[float, bytes]] = []
        self.received: list[tuple[float, bytes]] = []
        self.own_lateness: list[tuple[float, float]] = []
        self._timestamps: list[int] = []
        self._peer = RTCPeerConnection(RTCConfiguration(iceServers=[]))
        self._timer: asyncio.TimerHandle | None = None

    async def dial(self, client: httpx.AsyncClient, path: str, **fields: str) -> "Caller":
        track = await add_opus_track(self._peer)
        self._control = self._peer.createDataChannel("control")
        await self._peer.setLocalDescription(await self._peer.createOffer())
        offer = self._peer.localDescription.sdp
        response = await client.post(path, json={"sdp": offer, "type": "offer"} | fields)
        answer = response.raise_for_status().json()
        await self._peer.setRemoteDescription(RTCSessionDescription(answer["sdp"], "answer"))
        self._session = RtpSession(offer)
        self._wire = SrtpWire(track, self._on_packet, lambda _: None)
        async with asyncio.timeout(20):
            while self._peer.connectionState != "connected":
                await asyncio.sleep(0.01)
        self._due = time.monotonic() + random.uniform(0, FRAME_SECONDS)
        self._send_when_due()
        return self

    async def hang_up(self) -> None:
        if self._control.readyState == "open":
            self._control.send(json.dumps({"type": "hang_up"}))
            await asyncio.sleep(0.2)
        if self._timer:
            self._timer.cancel()
        await self._peer.close()

    def late_share(self, start: float, end: float) -> float:
        times = [at for at, _ in self.received]
        stamps = np.array(self._timestamps)
        return late_share(times, (stamps - stamps[:1]) % 2**32 / RTP_RATE, start, end)

    def _send_when_due(self) -> None:
        wait = self._due - time.monotonic()
        self._timer = asyncio.get_running_loop().call_later(wait, self._send)

    def _send(self) -> None:
        payload = caller_packets()[len(self.sent) % len(caller_packets())]
        packet, now = self._session.wrap(payload), time.monotonic()
        if random.random() >= self.loss:
            self._wire.send(packet)
        self.sent.append((now, payload))
        self.own_lateness.append((now, now - self._due))
        if len(self.sent) % 50 == 0:
            self._wire.send(self._session.report(now))
        self._due += FRAME_SECONDS
        self._send_when_due()

    def _on_packet(self, data: bytes) -> None:
        timestamp, payload = self._session.unwrap(data, now := time.monotonic())
        self.received.append((now, payload))
        self._timestamps.append(timestamp)


def late_share(times, places, start: float, end: float) -> float:
    """The share of a span's packets that came over 20 ms behind the call's best timing, or never.

    `places` are the packets' places in the stream, in seconds.
    """
    times, places = np.asarray(times), np.asarray(places)
    if len(times) < 2 or not (settled := times > times[0] + SETTLING_SECONDS).any():
        return 1.0
    best = (times - places)[settled].min()
    due = places + best
    step = np.median(np.diff(places))
    on_time = (due >= start) & (due < end) & (times - due <= LATE_SECONDS)
    return max(1 - on_time.sum() / int((end - start) / step), 0.0)
