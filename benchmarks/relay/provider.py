"""A Realtime server that keeps every call busy, and stamps the audio that reaches it.

Every ten seconds it calls a tool, speaks for five with a transcript, reports usage, and is
interrupted near the end of what it said.
"""

import asyncio
import base64
import contextlib
import functools
import itertools
import json
import time

import numpy as np
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

from arena.call.frames import FRAME_BYTES, FRAME_SECONDS
from benchmarks.relay.client import late_share
from benchmarks.relay.sounds import speech

TURN_SECONDS = 10
_PIECE_SECONDS, _SPEED = 0.1, 4
_INTERRUPT_AFTER_SECONDS = 4.2


@functools.cache
def _pieces() -> list[str]:
    pcm, size = speech().tobytes(), round(_PIECE_SECONDS / FRAME_SECONDS) * FRAME_BYTES
    return [base64.b64encode(pcm[at : at + size]).decode() for at in range(0, len(pcm), size)]


class Session:
    def __init__(self, socket) -> None:
        self.heard_at: list[float] = []
        self.interrupted_at: list[float] = []
        self.tool_results = 0
        self._socket, self._asked = socket, asyncio.Event()

    def late_share(self, start: float, end: float) -> float:
        return late_share(self.heard_at, np.arange(len(self.heard_at)) * FRAME_SECONDS, start, end)

    async def listen(self) -> None:
        async for text in self._socket:
            if text.startswith('{"type": "input_audio_buffer.append"'):
                self.heard_at.append(time.monotonic())
            elif (event := json.loads(text))["type"] == "session.update":
                await self._send("session.updated", session={"model": "benchmark"})
            elif event["type"] == "response.create":
                self._asked.set()
            elif event["type"] == "conversation.item.create":
                self.tool_results += 1

    async def talk(self) -> None:
        await self._asked.wait()
        for turn in itertools.count():
            next_turn = time.monotonic() + TURN_SECONDS
            self._asked.clear()
            call = {"type": "function_call", "call_id": f"call{turn}", "name": "find_slots"}
            await self._done(f"tool{turn}", [call | {"arguments": '{"date": "2027-03-11"}'}])
            await self._asked.wait()
            interruption = time.monotonic() + _INTERRUPT_AFTER_SECONDS
            await self._speak(f"reply{turn}")
            await asyncio.sleep(interruption - time.monotonic())
            self.interrupted_at.append(time.monotonic())
            await self._send("input_audio_buffer.speech_started", item_id=f"heard{turn}")
            await asyncio.sleep(next_turn - time.monotonic())
            await self._send("input_audio_buffer.speech_stopped")
            heard = "conversation.item.input_audio_transcription.completed"
            await self._send(heard, item_id=f"heard{turn}", transcript="What about Thursday?")

    async def _speak(self, name: str) -> None:
        await self._send("response.created", response={"id": name})
        for number, piece in enumerate(_pieces()):
            await self._send("response.output_audio.delta", item_id=name, delta=piece)
            if number % 3 == 0:
                await self._send(
                    "response.output_audio_transcript.delta", item_id=name, delta="word "
                )
            await asyncio.sleep(_PIECE_SECONDS / _SPEED)
        await self._send("response.output_audio.done", item_id=name)
        await self._done(name, [])

    async def _done(self, name: str, output: list) -> None:
        usage = {"output_token_details": {"audio_tokens": 100}}
        response = {"id": name, "status": "completed", "output": output, "usage": usage}
        await self._send("response.done", response=response)

    async def _send(self, kind: str, **fields) -> None:
        await self._socket.send(json.dumps({"type": kind} | fields))


@contextlib.asynccontextmanager
async def providing(port: int):
    """Gives the list of sessions, in the order in which they connected."""
    sessions: list[Session] = []

    async def hold(socket) -> None:
        sessions.append(session := Session(socket))
        try:
            async with asyncio.TaskGroup() as tasks:
                talking = tasks.create_task(session.talk())
                await session.listen()
                talking.cancel()
        except* ConnectionClosed:
            pass

    async with serve(hold, "127.0.0.1", port, compression=None) as server:
        yield sessions
        with contextlib.suppress(TimeoutError):  # Closing first would count as an outage.
            async with asyncio.timeout(10):
                while server.connections:
                    await asyncio.sleep(0.1)
