"""Installs what the tests need and runs them, cut off from the network.

--quick leaves out the tests that start a server. Other options go to pytest.
"""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from venv_setup import PYTHON, ROOT, install

_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
_MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
_ASK_PLAYWRIGHT = (
    "from playwright.sync_api import sync_playwright as s\n"
    "with s() as p: print(p.chromium.executable_path)"
)
_QUICK = "not (server or browser or models or install or services)"
# The first two mostly wait for calls, in real time. The last only computes, and gives way to them.
_LANES = (
    ("browser or models", 0),
    ("(server or install or services) and not (browser or models)", 0),
    (_QUICK, 10),
)
_NAMESPACES = (
    ["unshare", "--net", "--mount"],
    ["unshare", "--user", "--map-root-user", "--net", "--mount"],
)
# What a deployment uses, by program and package.
_FROM_DEBIAN = {
    "caddy": "caddy",
    "firefox-esr": "firefox-esr",
    "initdb": "postgresql",
    "nft": "nftables",
    "pulseaudio": "pulseaudio",
    "sysctl": "procps",
    "systemd-analyze": "systemd",
    "turnserver": "coturn",
}
_FROM_CONDA_FORGE = {
    "docker-compose": "docker-compose",
    "geckodriver": "geckodriver",
    "minio": "minio-server",
}
_PROGRAMS = ROOT / "build" / "programs"


def main(arguments: list[str]) -> int:
    install("local,deploy,dev")
    os.chdir(ROOT)
    # Tests start hundreds of processes, and some machines forbid those to keep bytecode.
    subprocess.call([PYTHON, "-m", "compileall", "-q", "arena", "tests/support"])
    pytest = [PYTHON, "-m", "pytest", *(a for a in arguments if a != "--quick")]
    if "--quick" in arguments:
        return subprocess.call([*pytest, "-m", _QUICK])
    if not shutil.which("ip"):
        install_debian("iproute2")
    if not (namespace := find_namespace()):
        print("Skipping the tests that make calls: there is no `unshare --net` or `ip` here.")
        return subprocess.call(pytest)
    if not install_web_tools():
        print("Skipping the browser tests: npm could not install axe, which checks every page.")
    elif chromium := find_chromium():
        os.environ["ARENA_CHROMIUM"] = chromium
    else:
        print("Skipping the browser tests: Chromium was not found, and could not be installed.")
    if subprocess.call([PYTHON, "-m", "tests.support.fetch_models"]) == 0:
        os.environ["ARENA_TEST_MODELS"] = "1"
    else:
        print("Skipping the tests on real models: they could not be fetched.")
    if missing := install_services():
        print(f"Skipping the tests of deployment: install {', '.join(missing)}.")
    else:
        os.environ["ARENA_TEST_SERVICES"] = "1"
    sys.stdout.flush()
    isolated = [*namespace, "sh", "-c", 'ip link set lo up && exec "$@"', "-", *pytest]
    return subprocess.call(isolated) if arguments else run_in_lanes(isolated)


def run_in_lanes(pytest: list[str]) -> int:
    """Side by side, each in a namespace of its own. Only the first shows its progress."""
    with contextlib.ExitStack() as stack:
        logs = [None, *(stack.enter_context(tempfile.TemporaryFile("w+")) for _ in _LANES[1:])]
        lanes = [
            subprocess.Popen(["nice", f"-n{nice}", *pytest, "-m", marks], stdout=log, stderr=log)
            for (marks, nice), log in zip(_LANES, logs, strict=True)
        ]
        statuses = [lane.wait() for lane in lanes]
        for log in filter(None, logs):
            log.seek(0)
            print(log.read())
    return int(any(statuses))


def find_namespace() -> list[str] | None:
    if not (shutil.which("unshare") and shutil.which("ip")):
        return None
    return next((n for n in _NAMESPACES if succeeds([*n, "ip", "link", "set", "lo", "up"])), None)


def find_chromium() -> str | None:
    def installed() -> str | None:
        names = (os.environ.get("ARENA_CHROMIUM", ""), *_BROWSERS, _MAC_CHROME)
        return next(filter(None, map(shutil.which, names)), None)

    if installed() or (install_debian("chromium") and installed()):
        return installed()
    if succeeds([PYTHON, "-m", "playwright", "install", "chromium"]):
        return subprocess.check_output([PYTHON, "-c", _ASK_PLAYWRIGHT], text=True).strip()
    return None


def install_web_tools() -> bool:
    if (ROOT / "node_modules" / "dockerfile-utils").is_dir():
        return True
    has_npm = shutil.which("npm") or install_debian("npm")
    return bool(has_npm) and succeeds(["npm", "ci", "--no-audit", "--no-fund"])


def install_services() -> list[str]:
    """Gives the packages that are still missing."""

    def missing(packages: dict[str, str]) -> list[str]:
        places = [_PROGRAMS / "bin", "/usr/sbin", *Path("/usr/lib/postgresql").glob("*/bin")]
        os.environ["PATH"] = os.pathsep.join([searched, *map(str, places)])
        return [package for name, package in packages.items() if not shutil.which(name)]

    searched = os.environ["PATH"]
    if wanted := missing(_FROM_DEBIAN):
        install_debian(*wanted)
    if missing(_FROM_CONDA_FORGE) and shutil.which("micromamba"):
        create = ["micromamba", "create", "--yes", "--prefix", str(_PROGRAMS), "-c", "conda-forge"]
        succeeds([*create, *_FROM_CONDA_FORGE.values()])
    return missing(_FROM_DEBIAN | _FROM_CONDA_FORGE)


def install_debian(*packages: str) -> bool:
    """Only as root, as in a container: nobody is asked for a password."""
    if not (shutil.which("apt-get") and os.geteuid() == 0):
        return False
    print(f"Installing {', '.join(packages)}.", flush=True)
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "--yes", "--no-install-recommends"]
    return succeeds([*apt, "update"]) and succeeds([*apt, "install", *packages])


def succeeds(command: list[str]) -> bool:
    return subprocess.run(command, capture_output=True).returncode == 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
