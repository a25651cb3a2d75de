import asyncio
import ctypes
import socket
import struct
import sys

import pytest

from arena.agents import protocol as p
from arena.call.frames import FRAME_SECONDS, SILENCE
from arena.runtime.event_loop import UNACKNOWLEDGED_SECONDS, WorkerLoop
from tests.support.providers.elevenlabs import FakeElevenLabs
from tests.support.providers.gemini import FakeGemini
from tests.support.providers.harness import calling
from tests.support.providers.realtime import FakeOpenAI

_ATTACH_FILTER = 26
_DROP_ALL = ctypes.create_string_buffer(struct.pack("HBBI", 6, 0, 0, 0))


async def vanish(fake, scenario):
    """The fake's own socket drops what comes, with no acknowledgement and no reset."""
    async with calling(fake, scenario) as call:
        program = struct.pack("HP", 1, ctypes.addressof(_DROP_ALL))
        transport = fake.socket.transport
        transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, _ATTACH_FILTER, program)
        failure, frames = asyncio.create_task(call.failure()), 0
        while not failure.done():
            call.link.send(p.CallerAudio(SILENCE))
            frames += 1
            await asyncio.sleep(FRAME_SECONDS)
        transport.abort()
        return failure.result().fault, frames * FRAME_SECONDS


@pytest.mark.realtime
@pytest.mark.skipif(sys.platform != "linux", reason="the packet filter is Linux's")
@pytest.mark.usefixtures("fake_providers")
def test_a_provider_that_vanishes_is_an_outage_before_five_seconds_of_audio_are_sent(dental):
    async def all_three():
        fakes = (FakeOpenAI(), FakeGemini(), FakeElevenLabs())
        return await asyncio.gather(*(vanish(fake, dental) for fake in fakes))

    with asyncio.Runner(loop_factory=WorkerLoop) as runner:
        found = runner.run(all_three())
    print(found)
    for fault, seconds in found:
        assert (fault, UNACKNOWLEDGED_SECONDS / 4 < seconds < 5) == ("provider", True)
