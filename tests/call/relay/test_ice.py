import asyncio
import contextlib
import socket

import pytest
from aiortc import RTCConfiguration, RTCPeerConnection

from arena.call.relay import ice, turn
from arena.call.relay.rtp_audio import add_opus_track
from arena.call.relay.webrtc import NoPort, WebRtcTransport
from arena.catalog.settings.deployment import Deployment

PUBLIC = Deployment(ARENA_PUBLIC_ADDRESS="93.184.216.34")
INTERNAL = """
    127.0.0.1 10.0.0.5 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1 0.0.0.0 224.0.0.251
    255.255.255.255 168.63.129.16 93.184.216.34 :: ::1 fe80::1 fd00:ec2::254 ff02::fb fec0::1
    ::ffff:10.0.0.5 ::10.0.0.5 64:ff9b::a00:5 2002:a00:5::1 2606:4700::1%eth0 printer.local
    database.internal 2130706433 0x7f.1 010.0.0.1"""


def candidate(host, port=50000, protocol="udp"):
    return f"1 1 {protocol} 2122260223 {host} {port} typ host"


def test_only_public_addresses_may_be_probed():
    """Only the text is judged: nothing is sent."""
    assert [host for host in INTERNAL.split() if ice.may_send_to(candidate(host), PUBLIC)] == []
    assert ice.may_send_to(candidate("93.184.216.35"), PUBLIC)
    assert ice.may_send_to(candidate("2606:4700::1"), PUBLIC)
    for odd in (candidate("93.184.216.35", 53), candidate("93.184.216.35", protocol="tcp"), "1 1"):
        assert not ice.may_send_to(odd, PUBLIC)


@pytest.fixture
async def offer(monkeypatch):
    monkeypatch.setattr("aioice.ice.get_host_addresses", lambda *_, **__: ["127.0.0.1"])
    peer = RTCPeerConnection(RTCConfiguration([]))
    await add_opus_track(peer)
    await peer.setLocalDescription(await peer.createOffer())
    yield peer.localDescription.sdp
    await peer.close()


@pytest.mark.server
async def test_an_offer_cannot_make_the_relay_send_to_a_port_on_this_machine(offer, monkeypatch):
    async def is_probed():
        with socket.socket(type=socket.SOCK_DGRAM) as own:
            own.bind(("127.0.0.1", 0))
            own.settimeout(0.7)
            transport = WebRtcTransport(Deployment())
            await transport.answer(f"{offer}a=candidate:{candidate(*own.getsockname())}\r\n")
            try:
                with contextlib.suppress(TimeoutError):
                    return bool(await asyncio.to_thread(own.recv, 2000))
            finally:
                await transport.close()

    assert not await is_probed()
    monkeypatch.setattr(ice, "may_send_to", lambda line, _: "2122260223" in line)
    assert await is_probed()


@pytest.mark.server
async def test_the_answer_names_only_the_public_address_and_a_port_of_the_range(offer):
    deployment = Deployment(ARENA_PUBLIC_ADDRESS="203.0.113.10", ARENA_UDP_PORTS="20001-20001")
    ice.configure(deployment, on_loopback=True)
    first, second = WebRtcTransport(deployment), WebRtcTransport(deployment)
    lines = (await first.answer(offer)).splitlines()
    named = [line.split()[4:6] for line in lines if line.startswith("a=candidate")]
    assert (named, "c=IN IP4 203.0.113.10" in lines) == ([["203.0.113.10", "20001"]], True)
    with pytest.raises(NoPort):
        await second.answer(offer)
    await second.close()
    await first.close()


def test_turn_credentials_end_and_keep_the_secret(monkeypatch):
    monkeypatch.setattr("time.time", lambda: 1000)
    deployment = Deployment(
        ARENA_TURN_URLS="turn:a.example, turns:a.example", ARENA_TURN_SECRET="hush"
    )
    [server] = turn.ice_servers(deployment, "someone", 480)
    assert (server["username"], len(server["urls"])) == ("1480:someone", 2)
    assert "hush" not in str(server)
