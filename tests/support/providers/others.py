"""OpenAI's HTTP endpoints, for a hosted cascade, and the service of the manual's example."""

import base64
import contextlib
import email
import io
import json

import numpy as np
import soundfile
from openai.types.audio import SpeechCreateParams, Transcription
from openai.types.chat import ChatCompletionChunk
from openai.types.chat.completion_create_params import CompletionCreateParamsStreaming
from pydantic import TypeAdapter

from tests.support.providers.base import KEY, FakeProvider, Reply, as_json, http_server

CHAT = TypeAdapter(CompletionCreateParamsStreaming)


class FakeEndpoints(FakeProvider):
    provider, input_rate, output_rate = "cascade", 16_000, 44_100
    broken = False

    @property
    def settings(self):
        stage = {"use": "openai", "base_url": f"{self.url}/v1", "api_key_env": "KEY", "model": "m"}
        return {"vad": {"use": "energy"}, "stt": stage, "llm": stage, "tts": stage | {"voice": "v"}}

    @contextlib.asynccontextmanager
    async def running(self):
        self.lengths = {}
        with http_server(self) as self.url:
            yield self
        assert self.offences == []

    async def break_down(self):
        self.broken = True

    def on_http(self, method, path, headers, body):
        if headers["Authorization"] != f"Bearer {KEY}":
            return as_json({"error": {"message": f"Wrong key: {headers['Authorization']}"}}, 401)
        if self.broken:
            return as_json({"error": {"message": "Overloaded"}}, 503)
        if path == "/v1/audio/transcriptions":
            return self.transcribe(f"Content-Type: {headers['Content-Type']}\n\n".encode() + body)
        return {"/v1/audio/speech": self.speak, "/v1/chat/completions": self.chat}[path](
            json.loads(body)
        )

    def transcribe(self, form):
        [file] = (part for part in email.message_from_bytes(form).walk() if part.get_filename())
        sound, rate = soundfile.read(io.BytesIO(file.get_payload(decode=True)), dtype="int16")
        assert rate == self.input_rate
        self.audio += sound.tobytes()
        return as_json(Transcription(text=self.hears).to_dict())

    def speak(self, request):
        assert TypeAdapter(SpeechCreateParams).validate_python(request) == request
        wav, reply = io.BytesIO(), Reply(seconds=self.lengths.get(request["input"], 0.5))
        sound = np.frombuffer(self.sound(reply), "<i2")
        soundfile.write(wav, sound, self.output_rate, format=request["response_format"])
        return 200, "audio/wav", wav.getvalue()

    def chat(self, request):
        parsed = CHAT.validate_python(request)
        assert set(parsed) == set(request) and "max_tokens" not in request
        unanswered = set()
        for message in parsed["messages"]:
            if message["role"] == "tool":
                unanswered.remove(message["tool_call_id"])
            else:
                assert not unanswered, "each tool call must be followed by its result"
                unanswered = {call["id"] for call in message.get("tool_calls", ())}
        self.prompt = request["messages"][0]["content"]
        self.tools = [tool["function"] for tool in parsed.get("tools", ())]
        self.results = [
            json.loads(m["content"]) for m in request["messages"] if m["role"] == "tool"
        ]
        reply = self.replies.pop(0) if self.replies else Reply()
        self.lengths[reply.says] = reply.seconds
        deltas = [{"content": reply.says[:3]}, {"content": reply.says[3:]}]
        for index, (name, arguments) in enumerate(reply.tools):
            text = arguments if isinstance(arguments, str) else json.dumps(arguments)
            for function in ({"name": name, "arguments": ""}, {"arguments": text}):
                deltas.append({"tool_calls": [{"index": index, "function": function}]})
        usage = {"prompt_tokens": 100, "completion_tokens": 5, "total_tokens": 105}
        bodies = [{"choices": [{"index": 0, "delta": delta}]} for delta in deltas]
        head = {"id": "c", "created": 0, "model": "m", "object": "chat.completion.chunk"}
        chunks = [
            ChatCompletionChunk(**head, **b) for b in [*bodies, {"choices": [], "usage": usage}]
        ]
        events = [*(chunk.to_json(indent=None) for chunk in chunks), "[DONE]"]
        return 200, "text/event-stream", "".join(f"data: {e}\n\n" for e in events).encode()


class FakeExample(FakeProvider):
    provider, input_rate, output_rate = "example", 16_000, 16_000

    @property
    def settings(self):
        return {"url": f"ws://127.0.0.1:{self.port}", "api_key_env": "KEY"}

    async def on_frame(self, frame):
        if "prompt" in frame:
            self.prompt, self.tools = frame["prompt"], frame["tools"]
            self.count = self.open_calls = 0
            await self.send({"ready": True})
        elif "start" in frame:
            await self.respond(self.greeting())
        elif "audio" in frame:
            await self.listen(base64.b64decode(frame["audio"]))
        elif "result" in frame:
            self.results.append(frame["result"])
            self.open_calls -= 1
            if not self.open_calls:
                await self.respond()

    async def numbered(self, **frame):
        self.count += 1
        await self.send({"id": str(self.count), **frame})

    async def on_speech_start(self):
        await self.send({"interrupted": True})

    async def on_speech_end(self):
        await self.numbered(heard=self.hears)
        await self.respond()

    async def respond(self, reply=None):
        reply = reply or (self.replies.pop(0) if self.replies else Reply())
        if reply.says:
            await self.numbered(audio=base64.b64encode(self.sound(reply)).decode(), text=reply.says)
            await self.send({"tokens": 20})
        self.open_calls = len(reply.tools)
        for name, arguments in reply.tools:
            await self.numbered(tool=name, arguments=arguments)
