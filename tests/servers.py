"""A real `whywhere serve`, and a client that talks to it as a program would."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from urllib.parse import urlsplit

import httpx
import psutil

TOKEN = "a-token-for-tests"
PASSWORD = "a password for tests"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def find_chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    return os.environ.get("WHYWHERE_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def until(condition):
    """Wait for a function to give something true, and return that."""
    deadline = time.monotonic() + 180
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return found


def command_line(process):
    """Empty once the process has ended."""
    with suppress(psutil.NoSuchProcess):
        return " ".join(process.cmdline())
    return ""


class Client(httpx.Client):
    def ok(self, method, path, json=None, **options):
        response = self.request(method, f"/api{path}", json=json, **options)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def refused(self, method, path, json=None, *, status=422, **options):
        response = self.request(method, f"/api{path}", json=json, **options)
        assert response.status_code == status, response.text
        return response.json()["error"]

    def wait(self, job, until=lambda job: job["status"] not in ("queued", "running")):
        deadline = time.monotonic() + 180
        while not until(job):
            assert time.monotonic() < deadline, job
            time.sleep(0.02)
            job = self.ok("GET", f"/jobs/{job['id']}")
        return job

    def finish(self, path, json=None):
        job = self.wait(self.ok("POST", path, json))
        assert job["status"] == "done", job
        return job

    def upload(self, name, content):
        return self.ok("POST", "/uploads", files={"file": (name, content)})["id"]

    def add_table(self, table, **form):
        file = ("table.csv", table.to_csv(index=False).encode())
        return self.ok("POST", "/datasets", files={"file": file}, data=form)["id"]

    def add_model(self, dataset_id, content, **options):
        body = {"upload_id": self.upload("model.pkl", content), **options}
        return self.finish(f"/datasets/{dataset_id}/models", body)["model_id"]


class Server:
    def __init__(
        self, data_dir, *, command=(sys.executable, "-m", "whywhere"), log=None, **settings
    ):
        self.data_dir, self.command, self.token = data_dir, command, TOKEN
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("WHYWHERE_")}
        settings = {"token": TOKEN, "data_dir": data_dir, "port": 0} | settings
        self.port, self.log = settings["port"], log
        self.environment = inherited | {
            f"WHYWHERE_{k.upper()}": str(v) for k, v in settings.items() if v is not None
        }

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self.process = subprocess.Popen(
            [*self.command, "serve", "--no-browser"],
            env=self.environment,
            cwd=self.data_dir.parent,
            stdout=subprocess.PIPE,
            stderr=self.log,
            text=True,
            start_new_session=True,
        )
        with self.process.stdout as lines:
            self.link = next(line.split()[-1] for line in lines if line.startswith("Open "))
        self.url = f"http://127.0.0.1:{self.port or urlsplit(self.link).port}"
        self.client = self.new_client(Authorization=f"Bearer {TOKEN}")
        self.client.ok("GET", "/health")

    def new_client(self, **headers):
        # gunicorn closes idle connections, which a client can race with.
        limits = httpx.Limits(keepalive_expiry=1)
        return Client(
            base_url=self.url, headers=headers, timeout=180, trust_env=False, limits=limits
        )

    def join(self, link, name=""):
        """Accept an invitation, and return a client that is signed in as a browser would be."""
        client = self.new_client(Origin="{}://{}".format(*urlsplit(link)))
        body = {"code": urlsplit(link).fragment, "name": name, "password": PASSWORD}
        client.user = client.ok("POST", "/invitations/accept", body)
        return client

    def stop(self):
        self.client.close()
        self.process.terminate()
        try:
            self.process.wait(30)
        finally:
            self.kill()

    def kill(self):
        """End the server and everything that it started, as a power cut would."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def processes(self):
        """The server's descendants by role. Only the web process's model hosts are listed."""

        def children(parents, mark):
            found = []
            for parent in parents:
                with suppress(psutil.NoSuchProcess):
                    found += [one for one in parent.children() if mark in command_line(one)]
            return found

        root = [psutil.Process(self.process.pid)]
        web, pool = children(root, "--no-browser"), children(root, "workspace.pool")
        workers = children(children(pool, "forkserver"), "forkserver")
        return {"web": web, "pool": pool, "worker": workers, "host": children(web, "host.child")}

    def stored_files(self):
        return sorted(self.data_dir.glob("files/*/*"))
