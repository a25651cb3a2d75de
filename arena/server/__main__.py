"""Runs one more web process, on the socket that the server listens on."""

import os
import socket

from arena.server.web import WebProcess
from arena.store.database import Database
from arena.workers.supervisor import report_for_duty, when_dismissed

if __name__ == "__main__":
    launch = report_for_duty("web")
    web = WebProcess(launch, Database(launch.study.folder, launch.deployment))
    when_dismissed(web.stop)
    web.run([socket.socket(fileno=launch.listener)])
    os._exit(0)
