"""What all fake providers share: a script of replies, voice detection, and a list of offences."""

import contextlib
import json
import re
import threading
import traceback
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from pydantic import BaseModel
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

from arena.call.frames import has_sound
from tests.support.plugin.scripted_agents import tone

KEY = "sk-only-for-tests-0123456789"
HERTZ = 500


@dataclass
class Reply:
    says: str = ""
    tools: tuple = ()  # Pairs of a name and arguments.
    seconds: float = 0.5
    unfinished: bool = False  # Still being made when the caller interrupts.
    cancels: bool = False  # Its tool calls are withdrawn.


class FakeProvider:
    """One call at a time. A subclass speaks one protocol, and refuses what the real one does."""

    provider = ""
    input_rate = output_rate = 24_000
    tls = None

    def __init__(self, *replies, hears="Is Thursday March 11 free, or March 12?"):
        self.script, self.replies, self.hears = replies, list(replies), hears
        self.offences, self.results, self.audio = [], [], b""
        self.prompt, self.tools, self.socket = "", [], None
        self._speaking, self._quiet, self._unread = False, 0, b""

    @contextlib.asynccontextmanager
    async def running(self):
        options = {"process_request": self.admit, "ssl": self.tls, "max_size": None}
        async with serve(self._serve, "127.0.0.1", 0, **options) as server:
            self.port = server.sockets[0].getsockname()[1]
            yield self
        assert self.offences == []

    def admit(self, connection, request):
        given = request.headers.get("Authorization", "").removeprefix("Bearer ")
        return None if given == KEY else connection.respond(401, f"Incorrect API key: {given}")

    async def _serve(self, socket):
        self.socket = socket
        try:
            await self.on_open()
            async for message in socket:
                await self.on_frame(json.loads(message))
        except ConnectionClosed:
            pass
        except Exception as error:
            self.offences.append(traceback.format_exc())
            await socket.close(1007, str(error)[:100])

    async def on_open(self):
        pass

    async def send(self, frame):
        await self.socket.send(json.dumps(frame))

    async def break_down(self):
        await self.socket.close(1011, "Internal error")

    def greeting(self):
        return Reply(re.search(r'exactly: "(.*)"', self.prompt)[1])

    def sound(self, reply):
        return tone(HERTZ, reply.seconds, self.output_rate)

    async def listen(self, pcm):
        self.audio += pcm
        self._unread += pcm
        size = self.input_rate // 25
        while len(self._unread) >= size:
            loud, self._unread = has_sound(self._unread[:size]), self._unread[size:]
            self._quiet = 0 if loud else self._quiet + 1
            if loud and not self._speaking:
                self._speaking = True
                await self.on_speech_start()
            elif self._speaking and self._quiet == 30:
                self._speaking = False
                await self.on_speech_end()


def assert_no_extra_keys(value):
    """The SDKs' types accept unknown keys, and the services do not."""
    if isinstance(value, BaseModel):
        assert not value.model_extra, f"unknown parameter: {value.model_extra}"
        value = list(vars(value).values())
    if isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            assert_no_extra_keys(item)


def walk_schema(schema):
    yield schema
    for child in [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]:
        yield from walk_schema(child)


@contextlib.contextmanager
def http_server(fake):
    """Passes each request to `fake.on_http`, which gives a status, a content type and a body."""

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            try:
                status, kind, content = fake.on_http(self.command, self.path, self.headers, body)
            except Exception:
                fake.offences.append(traceback.format_exc())
                status, kind, content = as_json({"detail": "Unprocessable"}, 422)
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.end_headers()
            with contextlib.suppress(OSError):
                self.wfile.write(content)

        do_GET = do_POST = do_PATCH = answer

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def as_json(content, status=200):
    return status, "application/json", json.dumps(content).encode()
