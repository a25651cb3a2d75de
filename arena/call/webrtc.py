"""A browser's connection. aiortc does ICE, DTLS and RTP; decoding, encoding and pacing are ours."""

import asyncio
import contextlib
import json
import re
import time
from fractions import Fraction
from typing import Any

import aioice.ice
import av
from aiortc import (
    MediaStreamTrack,
    RTCConfiguration,
    RTCDataChannel,
    RTCPeerConnection,
    RTCRtpSender,
    RTCSessionDescription,
)
from aiortc.rtp import RtpPacket

from arena.call.endings import Ending
from arena.call.jitter import RTP_FRAME, RTP_RATE, JitterBuffer
from arena.call.opus import Encoder

SILENT_LINK_SECONDS = 6
CLOSE_SECONDS = 2
MAX_CANDIDATES = 50
_MAX_UNSENT_FRAMES = 25
_MAX_CONTROL_BYTES = 1_000
_JITTER_BUFFER = "_RTCRtpReceiver__jitter_buffer"


class BadOffer(Exception):
    pass


def offer_loopback_too() -> None:
    """aioice leaves out 127.0.0.1, so a machine without a network would have no address."""
    machine_addresses = aioice.ice.get_host_addresses

    def with_loopback(use_ipv4: bool, use_ipv6: bool) -> list[str]:
        return ["127.0.0.1", *machine_addresses(use_ipv4, use_ipv6)]

    aioice.ice.get_host_addresses = with_loopback


class WebRtcTransport:
    def __init__(self) -> None:
        self.muted = False
        # Without the empty list, aiortc would call a public STUN server.
        self._peer = RTCPeerConnection(RTCConfiguration(iceServers=[]))
        self._peer.on("datachannel", self._on_channel)
        self._peer.on("connectionstatechange", self._on_state)
        self._inbound = _Inbound()
        self._outbound = _Outbound()
        self._channel: RTCDataChannel | None = None
        self._started = False
        self._ending: Ending | None = None

    async def answer(self, offer: str) -> str:
        transceiver = self._peer.addTransceiver(self._outbound, "sendrecv")
        codecs = RTCRtpSender.getCapabilities("audio").codecs
        transceiver.setCodecPreferences([c for c in codecs if c.mimeType == "audio/opus"])
        assert hasattr(transceiver.receiver, _JITTER_BUFFER), "this aiortc is not supported"
        setattr(transceiver.receiver, _JITTER_BUFFER, self._inbound)
        offer = _checked(offer)
        try:
            await self._peer.setRemoteDescription(RTCSessionDescription(offer, "offer"))
            await self._peer.setLocalDescription(await self._peer.createAnswer())
        except Exception as error:  # aiortc's parser raises whatever it trips over.
            raise BadOffer(f"The offer cannot be used: {error!r}") from error
        return _asking_for_error_correction(self._peer.localDescription.sdp)

    @property
    def connected(self) -> bool:
        return self._peer.connectionState == "connected"

    @property
    def ending(self) -> Ending | None:
        silent = self._started and time.monotonic() - self._inbound.heard_at > SILENT_LINK_SECONDS
        return self._ending or (Ending.NETWORK_LOST if silent else None)

    def hear(self) -> bytes:
        return self._inbound.buffer.pull()

    def play(self, frame: bytes) -> None:
        self._outbound.push(frame)

    def announce_start(self) -> None:
        self._started = True
        self._inbound.heard_at = time.monotonic()
        self._tell("started")

    def statistics(self) -> dict[str, int]:
        return dict(self._inbound.buffer.counts)

    async def close(self) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(CLOSE_SECONDS):
                if self._tell("ended"):
                    await asyncio.sleep(0.1)  # Closing would discard the message unsent.
                await self._peer.close()

    def _tell(self, kind: str) -> bool:
        if not (self.connected and self._channel and self._channel.readyState == "open"):
            return False
        self._channel.send(json.dumps({"type": kind}))
        return True

    def _on_state(self) -> None:
        endings = {"closed": Ending.LEFT, "failed": Ending.NETWORK_LOST}
        self._ending = self._ending or endings.get(self._peer.connectionState)

    def _on_channel(self, channel: RTCDataChannel) -> None:
        if channel.label == "control" and self._channel is None:
            self._channel = channel
            channel.on("message", self._on_control)
            if self._started:
                self._tell("started")

    def _on_control(self, text: str | bytes) -> None:
        message: Any = None
        with contextlib.suppress(ValueError, RecursionError):
            message = json.loads(text[:_MAX_CONTROL_BYTES])
        match message:
            case {"type": "hang_up"}:
                self._ending = self._ending or Ending.HUNG_UP
            case {"type": "leave"}:
                self._ending = self._ending or Ending.LEFT
            case {"type": "mute", "muted": bool(muted)}:
                self.muted = muted


class _Inbound:
    """Stands in for aiortc's jitter buffer: it takes every packet and releases none."""

    def __init__(self) -> None:
        self.buffer = JitterBuffer()
        self.heard_at = time.monotonic()

    def add(self, packet: RtpPacket, **_: object) -> tuple[bool, list[Any]]:
        self.heard_at = time.monotonic()
        self.buffer.add(packet.timestamp, packet.payload)
        return False, []


class _Outbound(MediaStreamTrack):
    kind = "audio"

    def __init__(self) -> None:
        super().__init__()
        self._encoder = Encoder()
        self._packets: asyncio.Queue[av.Packet[Any]] = asyncio.Queue(_MAX_UNSENT_FRAMES)
        self._timestamp = 0

    def push(self, frame: bytes) -> None:
        packet: av.Packet[Any] = av.Packet(self._encoder.encode(frame))
        packet.pts, packet.time_base = self._timestamp, Fraction(1, RTP_RATE)
        self._timestamp += RTP_FRAME
        if self._packets.full():
            self._packets.get_nowait()
        self._packets.put_nowait(packet)

    async def recv(self) -> "av.Packet[Any]":
        return await self._packets.get()


def _checked(offer: str) -> str:
    lines = offer.splitlines()
    media = sorted(line[2:].split(" ")[0] for line in lines if line.startswith("m="))
    if media not in (["audio"], ["application", "audio"]):
        raise BadOffer("The offer must hold one audio track, and at most a data channel besides.")
    if sum(line.startswith("a=candidate:") for line in lines) > MAX_CANDIDATES:
        raise BadOffer(f"The offer has more than {MAX_CANDIDATES} candidates.")
    # A `.local` name would start a multicast query. The browser's own checks reveal its address,
    # and aiortc waits for those only while the list of candidates is open.
    unwanted = re.compile(r"a=candidate:.*\.local |a=end-of-candidates")
    return "".join(f"{line}\r\n" for line in lines if not unwanted.match(line))


def _asking_for_error_correction(answer: str) -> str:
    options = r"\g<0>a=fmtp:\1 minptime=10;useinbandfec=1\r\n"
    return re.sub(r"(?i)a=rtpmap:(\d+) opus/48000/2\r\n", options, answer)
