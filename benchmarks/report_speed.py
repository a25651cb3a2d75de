"""Times the whole `arena report` command on a simulated study of 100,000 battles and 30 agents."""

import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.simulated_study import simulate
from tests.support.server import ARENA

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        simulate(study := Path(scratch) / "study", agents=30, battles=100_000)
        for _ in range(3):
            began = time.monotonic()
            subprocess.run([ARENA, "report", study, "--out", Path(scratch) / "out"], check=True)
            print(f"{time.monotonic() - began:.1f} s")
