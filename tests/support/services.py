"""The real programs that a deployment uses, each started on a folder of its own."""

import contextlib
import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import boto3
import psycopg

from tests.support.server import free_port, wait_for

_NOBODY = 65534


def listens(port, host="127.0.0.1"):
    with contextlib.suppress(OSError), socket.create_connection((host, port), 1):
        return True
    return False


@contextlib.contextmanager
def running(command, log, **options):
    with log.open("a") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, **options)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


class Postgres:
    def __init__(self, *options, port=None, password=None, durable=False):
        self.port, self._password = port or free_port(), password
        self._options = [*options, "-c", f"fsync={durable}"]
        self._numbers = itertools.count()

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="arena-postgres-"))
        (secret := self._folder / "password").write_text(self._password or "unused")
        self._as_user, self._prefix = {}, []
        if os.geteuid() == 0:  # Which PostgreSQL refuses to be.
            try:
                os.chown(self._folder, _NOBODY, _NOBODY)
                self._as_user = {"user": _NOBODY, "group": _NOBODY}
            except OSError:
                self._prefix = ["unshare", "--user", "--map-user=1000"]
        method = "scram-sha-256" if self._password else "trust"
        options = ["-U", "arena", "-N", "-E", "UTF8", "--auth-host", method, "--pwfile", secret]
        self._run("initdb", *options, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).wait()
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self._folder)

    def _run(self, name, *arguments, **options):
        command = [*self._prefix, name, "-D", self._folder / "data", *arguments]
        return subprocess.Popen(command, cwd=self._folder, **self._as_user, **options)

    def start(self):
        with (self._folder / "log").open("a") as log:
            place = ("-p", str(self.port), "-k", self._folder)
            self._process = self._run("postgres", *place, *self._options, stderr=log)

        def answers():
            assert self._process.poll() is None, (self._folder / "log").read_text()
            with contextlib.suppress(psycopg.OperationalError):
                return self.execute("SELECT 1")

        wait_for(answers, 60)

    def crash(self):
        """Without a checkpoint, so that the next start has to recover."""
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()

    def execute(self, statement):
        place = {"host": str(self._folder), "port": self.port, "dbname": "postgres"}
        with psycopg.connect(user="arena", autocommit=True, **place) as connection:
            return connection.execute(statement)

    @contextlib.contextmanager
    def database(self, name=None, template="template1"):
        name = name or f"study_{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY FILE_COPY")
        yield f"postgresql://arena@127.0.0.1:{self.port}/{name}"
        self.execute(f"DROP DATABASE {name} WITH (FORCE)")


class Storage:
    """MinIO."""

    KEY, SECRET = "key-for-tests", "secret-for-tests"

    def __enter__(self):
        self._folder, self.port = Path(tempfile.mkdtemp(prefix="arena-storage-")), free_port()
        self._numbers = itertools.count()
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self._folder)

    def start(self):
        variables = {"MINIO_ROOT_USER": self.KEY, "MINIO_ROOT_PASSWORD": self.SECRET}
        variables |= {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "HOME": str(self._folder)}
        command = ["minio", "server", self._folder / "data"]
        self._process = subprocess.Popen(
            [*command, "--address", f"127.0.0.1:{self.port}"],
            env={"PATH": os.environ["PATH"]} | variables,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        wait_for(lambda: listens(self.port), 60)

    def crash(self):
        self._process.kill()
        self._process.wait()

    def _client(self):
        return boto3.client(
            "s3",
            endpoint_url=f"http://127.0.0.1:{self.port}",
            aws_access_key_id=self.KEY,
            aws_secret_access_key=self.SECRET,
        )

    def bucket(self):
        """The variables for a new one."""
        self._client().create_bucket(Bucket=(name := f"study-{next(self._numbers)}"))
        return {
            "ARENA_STORAGE_URL": f"s3://{name}/records",
            "ARENA_STORAGE_ENDPOINT": f"http://127.0.0.1:{self.port}",
            "ARENA_STORAGE_KEY_ID": self.KEY,
            "ARENA_STORAGE_SECRET": self.SECRET,
        }

    def keys(self, variables):
        found = self._client().list_objects_v2(Bucket=variables["ARENA_STORAGE_URL"].split("/")[2])
        return sorted(entry["Key"] for entry in found.get("Contents", ()))


def set_variables(folder, variables):
    folder.mkdir(exist_ok=True)
    (folder / ".env").write_text("".join(f"{name}={value}\n" for name, value in variables.items()))
    return folder


@contextlib.contextmanager
def small_disk(folder, megabytes):
    folder.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "none", folder], check=True)
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextlib.contextmanager
def filled(folder):
    """Takes all the room that is left on a small disk."""
    assert shutil.disk_usage(folder).total < 10**9
    with tempfile.TemporaryFile(dir=folder, buffering=0) as filler:
        with contextlib.suppress(OSError):
            while True:
                filler.write(bytes(2**20))
        yield
