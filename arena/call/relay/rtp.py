"""One audio stream each way: RTP headers, and the reports of RFC 3550. It does no I/O."""

import secrets
import struct

from aiortc import clock, rtp, sdp

from arena.call.frames import RTP_FRAME, RTP_RATE

_HEADER = struct.Struct("!BBHII")
_VERSION, _PADDING, _EXTENSION, _MARKER = 0x80, 0x20, 0x10, 0x80
_WORD = 0xFFFFFFFF


class RtpSession:
    def __init__(self, local_description: str) -> None:
        media = next(
            m for m in sdp.SessionDescription.parse(local_description).media if m.kind == "audio"
        )
        self._type = next(c.payloadType or 0 for c in media.rtp.codecs if c.name.lower() == "opus")
        self._source, self._name = media.ssrc[0].ssrc, media.ssrc[0].cname or ""
        self.sent = self.received = 0
        self._sent_bytes = 0
        self._first_sequence, self._first_timestamp = secrets.randbits(15), secrets.randbits(32)
        self._their_source = self._lowest = 0
        self._highest = -1
        self._transit = self._jitter = 0.0
        self._reported = (0, 0)
        self._their_report: tuple[int, float] | None = None

    @property
    def lost(self) -> int:
        """From sequence numbers, so suppressed silence is no loss."""
        return max(self._highest - self._lowest + 1 - self.received, 0)

    @property
    def jitter_seconds(self) -> float:
        return self._jitter

    def wrap(self, payload: bytes) -> bytes:
        kind = self._type if self.sent else self._type | _MARKER
        sequence = (self._first_sequence + self.sent) & 0xFFFF
        header = _HEADER.pack(_VERSION, kind, sequence, self._timestamp(self.sent), self._source)
        self.sent += 1
        self._sent_bytes += len(payload)
        return header + payload

    def unwrap(self, data: bytes, now: float) -> tuple[int, bytes]:
        """The timestamp, and the Opus if there is any. SRTP has checked the header's size."""
        flags, kind, sequence, timestamp, self._their_source = _HEADER.unpack_from(data)
        transit = now - timestamp / RTP_RATE
        if self.received:
            sequence = self._highest + (sequence - self._highest + 0x8000) % 0x10000 - 0x8000
            if (change := abs(transit - self._transit)) < 60:  # More is a timestamp that wrapped.
                self._jitter += (change - self._jitter) / 16
        if sequence < self._lowest or not self.received:
            self._lowest = sequence
        if sequence > self._highest:
            self._highest = sequence
        self._transit = transit
        self.received += 1
        start = _HEADER.size + 4 * (flags & 0x0F)
        if flags & _EXTENSION:
            start += 4 + 4 * int.from_bytes(data[start + 2 : start + 4])
        end = max(len(data) - data[-1], 0) if flags & _PADDING else len(data)
        return timestamp, data[start:end] if kind & ~_MARKER == self._type else b""

    def note_report(self, data: bytes, now: float) -> None:
        if data[1] == rtp.RTCP_SR:
            self._their_report = int.from_bytes(data[10:14]), now

    def report(self, now: float) -> bytes:
        """Browsers add error correction only once they are told of loss."""
        sent = rtp.RtcpSenderInfo(
            clock.current_ntp_time(),
            self._timestamp(self.sent - 1),
            self.sent & _WORD,
            self._sent_bytes & _WORD,
        )
        reception = [self._reception(now)] if self.received else []
        report = rtp.RtcpSrPacket(self._source, sent, reception)
        return bytes(report) + bytes(rtp.RtcpSdesPacket.cname(self._source, self._name))

    def _timestamp(self, frame: int) -> int:
        return (self._first_timestamp + frame * RTP_FRAME) & _WORD

    def _reception(self, now: float) -> rtp.RtcpReceiverInfo:
        lost, received = max(self.lost - self._reported[0], 0), self.received - self._reported[1]
        self._reported = self.lost, self.received
        stamp, stamped_at = self._their_report or (0, now)
        return rtp.RtcpReceiverInfo(
            ssrc=self._their_source,
            fraction_lost=min(256 * lost // max(lost + received, 1), 255),
            packets_lost=rtp.clamp_packets_lost(self.lost),
            highest_sequence=self._highest & _WORD,
            jitter=int(self._jitter * RTP_RATE),
            lsr=stamp,
            dlsr=int((now - stamped_at) * 65536) & _WORD,
        )
