import asyncio
import itertools
import socket

import pytest

from arena.call.batching_loop import BatchingLoop
from arena.call.pacing import SharedTicker


class NotedPacer:
    def until(self, slot):
        pass

    def read_immediately(self):
        pass


@pytest.mark.parametrize("arrival", [0.0005 + n / 1000 for n in range(20)])
def test_a_call_moves_once_to_just_after_its_packets_and_never_later(arrival):
    rhythm = itertools.chain([None] * 3, itertools.repeat(arrival))
    ticker, dues = SharedTicker(NotedPacer(), rhythm.__next__), []
    for _ in range(8):
        ticker.tick()
        dues.append(ticker.due)
    steps = sorted(round(b - a, 4) for a, b in itertools.pairwise(dues))
    assert steps[0] in (0.01, 0.02) and steps[1:] == [0.02] * 6
    assert 0.003 <= (dues[-1] - arrival) % 0.02 <= 0.013


def test_a_batching_loop_reads_a_datagram_before_the_tick_and_streams_at_once():
    async def main():
        loop, order = asyncio.get_running_loop(), []

        class Noting(asyncio.DatagramProtocol):
            def datagram_received(self, data, sender):
                order.append(data)

        transport, _ = await loop.create_datagram_endpoint(Noting, ("127.0.0.1", 0))
        near, far = socket.socketpair()
        with near, far, socket.socket(type=socket.SOCK_DGRAM) as sender:
            reader, writer = await asyncio.open_connection(sock=near)
            urgent = set(loop._batching_selector._urgent.get_map())
            assert near.fileno() in urgent
            assert transport.get_extra_info("socket").fileno() not in urgent
            for data in (b"1", b"2", b"3"):
                sender.sendto(data, transport.get_extra_info("sockname"))
            far.send(b"line\n")
            await asyncio.sleep(0.015)
            assert (order, await reader.readline()) == ([b"1", b"2", b"3"], b"line\n")
            writer.close()
        transport.close()

    with asyncio.Runner(loop_factory=BatchingLoop) as runner:
        runner.run(main())
