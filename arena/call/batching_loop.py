"""An event loop that lets datagrams wait for the next tick, where they would wait in any case.

A process that wakes finds its caches cold, and the first packet then costs several times what
the next one does. So it pays to read all calls' packets at the wake-up that plays them.
"""

import asyncio
import selectors
import socket
import time
from typing import Any

from arena.call.frames import FRAME_SECONDS


class BatchingLoop(asyncio.SelectorEventLoop):
    def __init__(self) -> None:
        self._batching_selector = _Selector()
        super().__init__(self._batching_selector)

    def read_immediately(self, seconds: float) -> None:
        """Reads datagrams as they come, for a handshake or to learn when they do."""
        self._batching_selector.immediate_until = time.monotonic() + seconds


class _Selector(selectors.DefaultSelector):
    def __init__(self) -> None:
        super().__init__()
        self.immediate_until = 0.0
        self._urgent = selectors.DefaultSelector()

    def register(self, fileobj: Any, events: int, data: Any = None) -> selectors.SelectorKey:
        key = super().register(fileobj, events, data)
        if not _takes_datagrams(key.fd):
            self._urgent.register(key.fd, events)
        return key

    def unregister(self, fileobj: Any) -> selectors.SelectorKey:
        key = super().unregister(fileobj)
        if key.fd in self._urgent.get_map():
            self._urgent.unregister(key.fd)
        return key

    def modify(self, fileobj: Any, events: int, data: Any = None) -> selectors.SelectorKey:
        self.unregister(fileobj)
        return self.register(fileobj, events, data)

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if not timeout or timeout > FRAME_SECONDS or time.monotonic() < self.immediate_until:
            return super().select(timeout)
        if ready := super().select(0):  # asyncio takes only one datagram from a socket at a time.
            return ready
        self._urgent.select(timeout)
        return super().select(0)

    def close(self) -> None:
        self._urgent.close()
        super().close()


def _takes_datagrams(descriptor: int) -> bool:
    try:
        borrowed = socket.socket(fileno=descriptor)
    except OSError:
        return False
    kind = borrowed.type
    borrowed.detach()
    return kind == socket.SOCK_DGRAM
