"""Servers of one study, each with a folder of its own, which can be killed and started again."""

import contextlib
import os
import shutil
import signal

from tests.support.server import ARENA, free_port, serving

TARGETS = ("everything", "server", "media", "agent_host", "jobs")


class Cluster:
    def __init__(self, study, replicas, *options, **environment):
        self._options, self._environment = options, environment
        self._folders = [study, *(study.with_name(f"replica-{n}") for n in range(1, replicas))]
        for folder in self._folders[1:]:
            shutil.copytree(study, folder, ignore=shutil.ignore_patterns("data"))
        self._ports = [free_port() for _ in self._folders]
        self._stacks = [contextlib.ExitStack() for _ in self._folders]
        self.urls = [f"http://127.0.0.1:{port}" for port in self._ports]
        self.servers = [None] * replicas

    def __enter__(self):
        """All at once, so that they meet in setting up the database."""
        try:
            for number in range(len(self.servers)):
                self.start(number, wait=False)
            for server in self.servers:
                server.wait_until_ready()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for stack in self._stacks:
            stack.close()

    def start(self, number, wait=True):
        self._stacks[number].close()
        folder, port = self._folders[number], self._ports[number]
        command = [ARENA, "serve", folder, *self._options]
        started = serving(folder, None, command, port=port, **self._environment)
        self.servers[number] = self._stacks[number].enter_context(started)
        if wait:
            self.servers[number].wait_until_ready()

    def kill(self, number, target):
        """With signal 9. Returns once a service manager, or the server, has started it again."""
        server = self.servers[number]
        if target in ("everything", "server"):
            for pid in [server.process.pid, *server.children() * (target == "everything")]:
                os.kill(pid, signal.SIGKILL)
            self.start(number)
        else:
            os.kill(server.worker_pid(target), signal.SIGKILL)
