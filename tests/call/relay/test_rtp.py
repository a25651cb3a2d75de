"""Our packets against aiortc's own reader and writer."""

import pytest
from aiortc import rtp
from aiortc.rtcrtpparameters import RTCRtpHeaderExtensionParameters, RTCRtpParameters

from arena.call.relay.rtp import RtpSession
from arena.call.relay.webrtc import browser_figures

DESCRIPTION = "v=0\r\nm=audio 9 UDP/TLS/RTP/SAVPF 111\r\na=rtpmap:111 opus/48000/2\r\n"
DESCRIPTION += "a=ssrc:77 cname:us\r\n"


def packet(sequence, payload=b"opus", kind=111):
    return rtp.RtpPacket(kind, 0, sequence % 2**16, 960 * sequence, 5, payload)


def test_packets_are_numbered_and_stamped():
    session = RtpSession(DESCRIPTION)
    first, second = (rtp.RtpPacket.parse(session.wrap(payload)) for payload in (b"a", b"b"))
    assert (first.marker, second.marker, second.payload_type, second.ssrc) == (1, 0, 111, 77)
    assert second.sequence_number - first.sequence_number == 1
    assert ((second.timestamp - first.timestamp) % 2**32, second.payload) == (960, b"b")


def test_extensions_sources_padding_and_other_codecs_are_not_taken_for_audio():
    extensions, dressed, session = rtp.HeaderExtensionsMap(), packet(1), RtpSession(DESCRIPTION)
    mid = RTCRtpHeaderExtensionParameters(1, "urn:ietf:params:rtp-hdrext:sdes:mid")
    extensions.configure(RTCRtpParameters(headerExtensions=[mid]))
    dressed.extensions.mid, dressed.csrc, dressed.padding_size = "audio", [1, 2], 7
    assert session.unwrap(dressed.serialize(extensions), 0) == (960, b"opus")
    assert session.unwrap(packet(2, kind=13).serialize(), 0) == (1920, b"")


def test_the_report_tells_of_loss_across_a_wrap_and_not_of_reordering():
    session, order = RtpSession(DESCRIPTION), list(range(65_500, 65_600))
    order[0:2], order[35:37] = order[1::-1], order[36:34:-1]
    for sequence in order[:50] + order[75:]:
        session.unwrap(packet(sequence).serialize(), 0.02 * sequence)
    theirs = rtp.RtcpSrPacket(5, rtp.RtcpSenderInfo(0x1111_2222_3333_4444, 0, 0, 0))
    session.note_report(bytes(theirs), 10)
    [seen] = rtp.RtcpPacket.parse(session.report(10.5))[0].reports
    assert (seen.ssrc, seen.packets_lost, seen.fraction_lost, seen.jitter) == (5, 25, 64, 0)
    assert (seen.highest_sequence, seen.lsr, seen.dlsr) == (65_599, 0x2222_3333, 32_768)
    assert rtp.RtcpPacket.parse(session.report(11))[0].reports[0].fraction_lost == 0


@pytest.mark.parametrize("bad", [-1, 1e11, float("nan"), float("inf"), "7", [1], None, 10**400])
def test_only_known_and_plausible_figures_are_taken_from_a_browser(bad):
    message = {"lost_packets": bad, "jitter_ms": 3.4, "late_frames": 9}
    assert browser_figures(message) == {"browser_jitter_ms": 3}
