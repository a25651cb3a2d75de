"""Times a new user's first vote: a fresh clone, the README's command, and empty caches.

Installing and downloading need the network, and calls must not have it. So the demo is started
once with it, and once more inside a network namespace for a simulated battle in Chromium.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from arena.base.shipped import SHIPPED
from tests.support.browser import Visitor, chromium
from tests.support.server import serving
from tests.support.voices import caller_voice


def demo(scratch: Path, **environment: str):
    command = [sys.executable, "scripts/demo.py"]
    environment |= {"HF_HOME": str(scratch / "models"), "PIP_NO_CACHE_DIR": "1"}
    return serving(scratch / "clone/arena-demo", None, command, 900, **environment)


def install(scratch: Path) -> None:
    subprocess.run(["git", "clone", "--quiet", SHIPPED, scratch / "clone"], check=True)
    began = time.monotonic()
    with demo(scratch, HF_HUB_OFFLINE="0") as server:
        print(f"Link printed after {time.monotonic() - began:.0f} s")
        while server.agents()["status"] != "ready":
            time.sleep(0.5)
        print(f"Agents ready after {time.monotonic() - began:.0f} s")


def battle(scratch: Path) -> None:
    speech = caller_voice()._synthesise("I would like to book a new patient checkup.")
    with demo(scratch) as server, chromium() as browser:
        while server.agents()["status"] != "ready":
            time.sleep(0.5)
        began = time.monotonic()
        visitor = Visitor(browser, server)
        visitor.arrive()
        visitor.hold_call("A", speech, "No")
        visitor.hold_call("B", speech, "No")
        visitor.vote("Both bad")
        print(f"Microphone check, two short calls and the vote: {time.monotonic() - began:.0f} s")


if __name__ == "__main__":
    os.environ.setdefault("ARENA_CHROMIUM", "/usr/bin/chromium")
    if len(sys.argv) > 1:
        battle(Path(sys.argv[1]))
    else:
        with tempfile.TemporaryDirectory() as folder:
            install(Path(folder))
            inside = ["unshare", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "-"]
            subprocess.run(
                [*inside, sys.executable, "-m", "benchmarks.first_vote", folder], check=True
            )
