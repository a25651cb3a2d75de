"""Makes `.venv` and installs the package into it, with nothing but the standard library."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(BIN / "python")


def install(extras: str) -> None:
    """Does nothing if the same requirements are installed already."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"The arena needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    inputs = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stamp = VENV / f"installed-{hashlib.sha256(inputs + f'{ROOT}{extras}'.encode()).hexdigest()}"
    if stamp.exists():
        return
    print(f"Installing into {VENV}. The first time, this takes a minute or two.", flush=True)
    has_pip = any(BIN.glob("pip*"))
    if not has_pip and subprocess.call([sys.executable, "-m", "venv", str(VENV)]):
        sys.exit("Python could not make a virtual environment. On Debian, install python3-venv.")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "-c", "constraints.txt", "-e", f".[{extras}]"], cwd=ROOT):
        sys.exit("The installation failed, for the reason above.")
    stamp.touch()
