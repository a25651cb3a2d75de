"""The provider `realtime`."""

import asyncio
from collections.abc import Sequence
from typing import Any

from arena.agents import protocol as p
from arena.agents.hosted.realtime.call import RealtimeCall
from arena.agents.hosted.realtime.settings import RealtimeSettings
from arena.models.hosted import faults

# Some servers send a whole reply as one message.
_MAX_MESSAGE_BYTES = 2**25
_KEYS = {"openai": "OPENAI_API_KEY", "azure": "AZURE_OPENAI_API_KEY", "xai": "XAI_API_KEY"}


class Realtime(p.Agent[RealtimeSettings]):
    settings_type = RealtimeSettings
    takes_text = True

    def key_variables(self) -> list[str]:
        name = self.settings.api_key_env or _KEYS.get(self.settings.dialect)
        return [name] if name else []

    async def prepare(self, tools: Sequence[p.ToolSpec], progress: p.Progress) -> None:
        key = next(map(self.keys.get, self.key_variables()), None)
        is_entra_token = (key or "").startswith("eyJ")
        by_header = key and self.settings.dialect == "azure" and not is_entra_token
        self._headers = {"api-key": str(key)} if by_header else {}
        self._api = await asyncio.to_thread(self._load_sdk, key)

    def _load_sdk(self, key: str | None) -> Any:
        from arena.models.hosted.endpoints import openai_client

        return openai_client(self.settings.url, key).realtime

    async def converse(self, line: p.Line) -> None:
        with faults.socket_faults():
            async with self._api.connect(
                model=self.settings.model,
                extra_headers=self._headers,
                websocket_connection_options={"max_size": _MAX_MESSAGE_BYTES, "compression": None},
            ) as connection:
                await RealtimeCall(self.settings, line, connection).run()
