"""A chat model on llama.cpp, inside this process."""

import asyncio
import secrets
import threading
from collections.abc import AsyncGenerator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import xllamacpp

from arena.models.errors import AgentError
from arena.models.interfaces import Progress, Source
from arena.models.local import hub
from arena.models.local.convert_granite import convert_granite
from arena.models.local.threads import THREADS

_GRANITE_FILES = ("config.json", "tokenizer.json", "chat_template.jinja", "model.safetensors")
_CONTEXT_TOKENS = 8192

# Agents with the same weights share one copy of them.
_servers: dict[Path, Any] = {}
_loading = threading.Lock()
# Requests take turns. Side by side, the second would miss the prompt that the first has cached.
_queue = ThreadPoolExecutor(1)


def model_file(source: Source, file: str | None, progress: Progress) -> Path:
    if file:
        return hub.fetch(source, [file], progress) / file
    weights = hub.fetch(source, _GRANITE_FILES, progress)
    return hub.converted(weights, convert_granite) / "model.gguf"


def start_server(path: Path, key: str) -> Any:
    """llama.cpp also listens on a loopback port, which `key` guards."""
    params = xllamacpp.CommonParams()
    params.model.path = str(path)
    params.n_parallel, params.n_ctx = 1, _CONTEXT_TOKENS
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = THREADS
    params.cache_ram_mib = 512
    params.verbosity, params.use_jinja, params.ui = 1, True, False
    params.api_keys = [key]
    return xllamacpp.Server(params)


class Llama:
    warms_up = True

    def __init__(self, source: Source, file: str | None, progress: Progress) -> None:
        path = model_file(source, file, progress)
        with _loading:
            if path not in _servers:
                _servers[path] = start_server(path, secrets.token_hex())
        self._server = _servers[path]

    async def stream(self, request: dict[str, Any]) -> AsyncGenerator[dict[str, Any], None]:
        loop = asyncio.get_running_loop()
        chunks: asyncio.Queue[dict[str, Any] | None] = asyncio.Queue()
        unwanted = threading.Event()

        def on_chunk(chunk: Any) -> bool:
            for part in chunk if isinstance(chunk, list) else [chunk]:
                loop.call_soon_threadsafe(chunks.put_nowait, part)
            return unwanted.is_set()

        body = {"temperature": 0, **request, "stream": True}
        work = loop.run_in_executor(_queue, self._server.handle_chat_completions, body, on_chunk)
        work.add_done_callback(lambda _: chunks.put_nowait(None))
        try:
            while (chunk := await chunks.get()) is not None:
                if "choices" not in chunk:
                    raise AgentError("agent", f"The language model gave up: {chunk}")
                yield chunk
            await work
        finally:
            unwanted.set()
            work.cancel()
