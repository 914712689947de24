"""A PostgreSQL server of the tests' own, on a Unix socket."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import psycopg


def find_programs():
    """Debian keeps the server's programs off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = shutil.which("initdb") or (debian and debian[-1])
    return Path(initdb).resolve().parent if initdb else None


class Postgres:
    def __init__(self, programs, directory):
        self.programs, self.directory = programs, directory
        # PostgreSQL refuses to run as root.
        self.user = "nobody" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(directory, self.user)
        self._run("initdb", "--no-sync", "--auth=trust", "--username=whywhere", "--encoding=UTF8")

    def _run(self, program, *arguments):
        command = [self.programs / program, "-D", self.directory / "data", *arguments]
        subprocess.run(
            command, user=self.user, cwd=self.directory, check=True, stdout=subprocess.DEVNULL
        )

    def start(self):
        options = f"-k {self.directory} -c listen_addresses= -c fsync=off -c max_connections=300"
        self._run("pg_ctl", "start", "--wait", "-l", self.directory / "log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=fast")

    def new_database(self):
        name = f"test_{uuid4().hex}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self._url(name)

    def _url(self, name):
        return f"postgresql://whywhere@/{name}?host={self.directory}"


@contextmanager
def running(programs):
    # Not under pytest's own directory, which only its owner may enter.
    with tempfile.TemporaryDirectory(prefix="whywhere-") as directory:
        server = Postgres(programs, Path(directory))
        server.start()
        try:
            yield server
        finally:
            server.stop()
