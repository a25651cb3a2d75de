import asyncio
import contextlib
from pathlib import Path

import pytest

from arena.record.link_quality import link_quality
from tests.support.phone import Participant

pytestmark = pytest.mark.server


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.05)


async def test_loss_is_recorded_and_a_vanished_caller_is_released(server):
    def udp_sockets():
        media = Path(f"/proc/{server.worker_pid('media')}")
        bound = {f"socket:[{row.split()[9]}]" for row in (media / "net/udp").open()}
        with contextlib.suppress(FileNotFoundError):
            return sum(str(file.readlink()) in bound for file in (media / "fd").iterdir())

    participant = await Participant(server).join()
    async with participant.call("a") as phone:
        await until(lambda: len(phone.sent) > 10)
        for _ in range(20):
            phone._audio.lose()
        await until(lambda: len(phone.sent) > 40 and udp_sockets())
        phone.go_silent()
        await until(lambda: phone.ended.is_set() and udp_sockets() == 0)
    record = server.record(*server.calls(participant.battle))
    [end] = record.of_type("ended")
    assert (end["ending"], end["relay"]["lost_packets"]) == ("network_lost", 20)
    assert "caller_loss" in [spoiler.figure for spoiler in link_quality(record).spoiled_by]
