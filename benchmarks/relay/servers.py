"""Starts the servers under test on one core, and reads what their processes use."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import httpx

from tests.support.server import OPERATOR, free_port, serving

PIPECAT = "pipecat-ai[webrtc]==1.15.0"
WHOLE_CALL = {"agent": "one", "scenario": "new_patient_dental", "purpose": "test"}
THIS_CHECKOUT = Path(__file__).resolve().parents[2]
_MAKE_STUDY = """
import json, pathlib, sys
import arena
from tests.support.server import make_study

checkout, study, agents = sys.argv[1:]
assert pathlib.Path(arena.__file__).parents[1].samefile(checkout), f"Imported {arena.__file__}"
make_study(pathlib.Path(study), json.loads(agents), capacity=200, time_limit_seconds=900)
"""
*_OTHER_CORES, _CORE = sorted(os.sched_getaffinity(0))


@dataclass
class Relay:
    name: str
    url: str
    # What carries audio, and so shares the core; then the rest.
    processes: dict[str, int]
    others: list[int] = field(default_factory=list)
    provider_port: int = 0

    def __post_init__(self) -> None:
        for pid in self.processes.values():
            for thread in Path(f"/proc/{pid}/task").iterdir():
                with contextlib.suppress(ProcessLookupError):
                    os.sched_setaffinity(int(thread.name), {_CORE})

    def client(self) -> httpx.AsyncClient:
        # A kept connection may be closed by the server just as it is used again.
        headers = OPERATOR | {"Connection": "close"}
        return httpx.AsyncClient(base_url=self.url, headers=headers, trust_env=False, timeout=60)


def leave_the_core() -> None:
    os.sched_setaffinity(0, _OTHER_CORES)


def cpu_seconds(pids) -> float:
    fields = (Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in pids)
    return sum(int(f[11]) + int(f[12]) for f in fields) / os.sysconf("SC_CLK_TCK")


def holdings(pid: int) -> dict[str, float]:
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return {
        "MiB": round(pages * os.sysconf("SC_PAGE_SIZE") / 2**20, 1),
        "files": len(list(Path(f"/proc/{pid}/fd").iterdir())),
        "threads": len(list(Path(f"/proc/{pid}/task").iterdir())),
    }


def install_pipecat(venv: Path) -> None:
    if not list(venv.glob("lib/*/site-packages/pipecat")):
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        subprocess.run([venv / "bin/pip", "install", "--quiet", PIPECAT], check=True)


@contextlib.contextmanager
def baseline(name: str, venv: Path):
    command = [venv / "bin/python", "-I", Path(__file__).with_name("baselines.py"), name]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            port = int(process.stdout.readline())
            yield Relay(name, f"http://127.0.0.1:{port}", {name: process.pid})
        finally:
            process.kill()


@contextlib.contextmanager
def arena(checkout: Path = THIS_CHECKOUT):
    """The checkout writes its own study, and runs with this environment's packages."""
    port = free_port()
    settings = {"dialect": "compatible", "base_url": f"http://127.0.0.1:{port}/v1", "model": "m"}
    agents = [{"name": n, "provider": "realtime", "settings": settings} for n in ("one", "two")]
    variables = {"PYTHONPATH": str(checkout), "PYTHONDONTWRITEBYTECODE": "1"}
    python = [sys.executable, "-P"]
    with tempfile.TemporaryDirectory() as folder:
        study = Path(folder) / "study"
        making = [*python, "-c", _MAKE_STUDY, checkout, study, json.dumps(agents)]
        subprocess.run(making, env=os.environ | variables, check=True)
        command = [*python, "-m", "arena", "serve", study]
        with serving(study, command=command, **variables) as server:
            carriers = {name: server.worker_pid(name) for name in ("media", "agent_host")}
            others = [server.process.pid, server.worker_pid("jobs")]
            yield Relay("arena", server.url, carriers, others, port)
