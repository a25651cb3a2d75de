"""Runs one more web process, on the socket that the server listens on."""

import os
import socket

from arena.runtime.supervisor import on_shutdown, read_config
from arena.server.process.web import WebProcess
from arena.store.database import Database

if __name__ == "__main__":
    config = read_config("web")
    web = WebProcess(config, Database(config.study.folder, config.deployment))
    on_shutdown(web.stop)
    web.run([socket.socket(fileno=config.listener)])
    os._exit(0)
