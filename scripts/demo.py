"""Installs the arena and runs the demo study. Options, such as --port, go to `arena serve`."""

import os
import subprocess
import sys

from venv_setup import BIN, install

if __name__ == "__main__":
    install("local")
    command = [str(BIN / "arena"), "serve", *sys.argv[1:]]
    if os.name == "nt":  # There, exec would hand the terminal back while the server runs on.
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)
