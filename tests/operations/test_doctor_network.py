"""The doctor's UDP probes, against sockets on this machine."""

import asyncio
import socket
from types import SimpleNamespace

from aioice import stun

from arena.operations.doctor import network


class StunServer(asyncio.DatagramProtocol):
    def connection_made(self, transport):
        self.transport = transport

    def datagram_received(self, data, sender):
        asked = stun.parse_message(data)
        reply = stun.Message(stun.Method.BINDING, stun.Class.RESPONSE, asked.transaction_id)
        reply.attributes["XOR-MAPPED-ADDRESS"] = sender
        self.transport.sendto(bytes(reply), sender)


async def test_a_stun_server_passes_only_while_it_answers(monkeypatch):
    loop = asyncio.get_running_loop()
    server, _ = await loop.create_datagram_endpoint(StunServer, local_addr=("127.0.0.1", 0))
    url = f"stun:127.0.0.1:{server.get_extra_info('sockname')[1]}"
    assert (await network._stun(url)).text == f"{url} sees this machine as 127.0.0.1."
    server.close()
    monkeypatch.setattr(network, "_TIMEOUT_SECONDS", 0.1)
    assert (await network._stun(url)).text == f"{url} does not answer."


async def test_the_relayed_datagram_is_awaited_at_the_port_that_it_is_sent_to():
    deployment = SimpleNamespace(udp_ports=None, public_address="127.0.0.1")
    with socket.socket(type=socket.SOCK_DGRAM) as relay:
        await asyncio.wait_for(network._send_through(relay, deployment), 10)
