import asyncio
import contextlib
from pathlib import Path

import httpx
import pytest

from arena.record.link_quality import LinkQuality
from tests.support.phone import Phone
from tests.support.server import OPERATOR

pytestmark = pytest.mark.server


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.05)


async def test_only_the_echo_reports_its_link_and_vanished_callers_are_released(server):
    def udp_sockets():
        media = Path(f"/proc/{server.worker_pid('media')}")
        bound = {f"socket:[{row.split()[9]}]" for row in (media / "net/udp").open()}
        with contextlib.suppress(FileNotFoundError):
            return sum(str(file.readlink()) in bound for file in (media / "fd").iterdir())

    client = httpx.AsyncClient(base_url=server.url, headers=OPERATOR, trust_env=False, timeout=30)
    async with client, contextlib.aclosing(Phone()) as echo, contextlib.aclosing(Phone()) as phone:
        await phone.dial(client, "/api/calls", agent="quokka", scenario="new_patient_dental")
        await echo.dial(client, "/api/echo")
        await until(lambda: len(echo.sent) > 10)
        for _ in range(100):
            echo._audio.lose()
        await until(
            lambda: echo.link and echo.link["figures"]["caller_loss"] and len(phone.sent) > 60
        )
        report = LinkQuality(figures=echo.link["figures"], spoiled_by=echo.link["spoiled_by"])
        assert "caller_loss" in [spoiler.figure for spoiler in report.spoiled_by]
        assert phone.link is None
        assert udp_sockets() != 0
        for caller in (echo, phone):
            caller.go_silent()
        await until(lambda: echo.ended.is_set() and phone.ended.is_set() and udp_sockets() == 0)
