"""Echo servers on pipecat and on stock aiortc. Runs in pipecat's own environment.

Both turn the caller's packets into 24 kHz mono and back, as a relay to an agent must.
"""

import asyncio
import sys
import time
from fractions import Fraction

import aioice.ice
import av
from aiohttp import web
from aiortc import MediaStreamTrack, RTCConfiguration, RTCPeerConnection, RTCSessionDescription
from aiortc.mediastreams import MediaStreamError

RATE, SAMPLES = 24_000, 480
tasks = set()


class PacedEcho(MediaStreamTrack):
    kind = "audio"

    def __init__(self):
        super().__init__()
        self.pcm, self.samples, self.began = bytearray(), 0, None

    async def fill(self, track):
        resampler = av.AudioResampler("s16", "mono", RATE)
        try:
            while True:
                for frame in resampler.resample(await track.recv()):
                    self.pcm += bytes(frame.planes[0])[: 2 * frame.samples]
        except MediaStreamError:
            pass

    async def recv(self):
        self.began = self.began or time.monotonic()
        await asyncio.sleep(self.began + self.samples / RATE - time.monotonic())
        frame = av.AudioFrame("s16", "mono", SAMPLES)
        size = 2 * SAMPLES if len(self.pcm) >= 2 * SAMPLES else 0
        frame.planes[0].update(bytes(self.pcm[:size]) or bytes(2 * SAMPLES))
        del self.pcm[:size]
        frame.sample_rate, frame.pts, frame.time_base = RATE, self.samples, Fraction(1, RATE)
        self.samples += SAMPLES
        return frame


def stock():
    async def answer(offer):
        peer, echo = RTCPeerConnection(RTCConfiguration(iceServers=[])), PacedEcho()
        peer.on("track", lambda track: tasks.add(asyncio.create_task(echo.fill(track))))
        await peer.setRemoteDescription(RTCSessionDescription(offer, "offer"))
        peer.addTrack(echo)
        await peer.setLocalDescription(await peer.createAnswer())
        return peer.localDescription.sdp

    return answer


def pipecat():
    from loguru import logger
    from pipecat.frames.frames import InputAudioRawFrame, OutputAudioRawFrame
    from pipecat.pipeline.pipeline import Pipeline
    from pipecat.pipeline.worker import PipelineParams, PipelineWorker
    from pipecat.processors.frame_processor import FrameProcessor
    from pipecat.transports.base_transport import TransportParams
    from pipecat.transports.smallwebrtc.connection import SmallWebRTCConnection
    from pipecat.transports.smallwebrtc.transport import SmallWebRTCTransport
    from pipecat.workers.runner import WorkerRunner

    logger.remove()
    logger.add(sys.stderr, level="ERROR")

    class Echo(FrameProcessor):
        async def process_frame(self, frame, direction):
            await super().process_frame(frame, direction)
            if isinstance(frame, InputAudioRawFrame):
                frame = OutputAudioRawFrame(frame.audio, frame.sample_rate, frame.num_channels)
            await self.push_frame(frame, direction)

    async def answer(offer):
        connection = SmallWebRTCConnection(ice_servers=[])
        await connection.initialize(offer, "offer")
        both_ways = TransportParams(audio_in_enabled=True, audio_out_enabled=True)
        transport = SmallWebRTCTransport(connection, both_ways)
        worker = PipelineWorker(
            Pipeline([transport.input(), Echo(), transport.output()]),
            params=PipelineParams(audio_in_sample_rate=RATE, audio_out_sample_rate=RATE),
            enable_rtvi=False,
            idle_timeout_secs=None,
        )

        @transport.event_handler("on_client_disconnected")
        async def stop(*_):
            await worker.cancel()

        runner = WorkerRunner(handle_sigint=False)
        await runner.add_workers(worker)
        tasks.add(asyncio.create_task(runner.run()))
        return connection.get_answer()["sdp"]

    return answer


async def serve(answer):
    async def echo(request):
        sdp = await answer((await request.json())["sdp"])
        return web.json_response({"sdp": sdp, "type": "answer"})

    app = web.Application()
    app.router.add_post("/api/echo", echo)
    await (runner := web.AppRunner(app)).setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    print(runner.addresses[0][1], flush=True)
    await asyncio.Future()


if __name__ == "__main__":
    aioice.ice.get_host_addresses = lambda **_: ["127.0.0.1"]
    asyncio.run(serve({"aiortc": stock, "pipecat": pipecat}[sys.argv[1]]()))
