"""`whywhere serve`: gunicorn for the app, with a pool of job workers beside it."""

import gc
import os
import secrets
import socket
import subprocess
import sys
import webbrowser
from collections.abc import Callable
from html import escape
from threading import Thread
from urllib.parse import urlencode

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter

from whywhere.errors import InputError
from whywhere.web.app import create_app
from whywhere.where.warmup import warm_up
from whywhere.workspace import logs
from whywhere.workspace.pool import GRACE_SECONDS
from whywhere.workspace.settings import Settings
from whywhere.workspace.store import Store, open_store
from whywhere.workspace.team import users

OPTIONS = {
    # One process, so that its threads share the tables and the warm model hosts.
    "workers": 1,
    "worker_class": "gthread",
    "threads": 16,
    "timeout": 120,
    "graceful_timeout": GRACE_SECONDS,
    "control_socket_disable": True,
    # A view's address holds its selections, and every asset's Referer repeats it.
    "limit_request_line": 8190,
    "limit_request_field_size": 16_380,
    "forwarded_allow_ips": "",
    "loglevel": "warning",
}


class Gunicorn(BaseApplication):  # type: ignore[misc]
    def __init__(self, settings: Settings, options: dict[str, object]) -> None:
        self.settings, self.options = settings, options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        Thread(target=_warm_up, daemon=True).start()
        return create_app(Store(self.settings))


def _warm_up() -> None:
    warm_up()
    # Otherwise each full collection walks all the libraries' objects, and holds up every request.
    gc.collect()
    gc.freeze()


class Supervisor(Arbiter):  # type: ignore[misc]
    """Keeps the pool of job workers running, as gunicorn does its own worker."""

    pool: subprocess.Popen[bytes] | None = None

    def manage_workers(self) -> None:
        super().manage_workers()
        if self.app.settings.workers and (self.pool is None or self.pool.poll() is not None):
            self.pool = _start_pool(self.app.settings)

    def stop(self, graceful: bool = True) -> None:
        if self.pool:
            self.pool.terminate()
        super().stop(graceful)
        if self.pool:
            self.pool.wait()


def serve(settings: Settings, *, announce: Callable[[str], None], open_browser: bool) -> None:
    """Serve until interrupted. `announce` is given each line for the person who started it."""
    listener = _listen(settings)
    store = open_store(settings)
    token = None if store.has_accounts() else settings.token or secrets.token_urlsafe(32)
    settings = store.settings.model_copy(update={"token": token})
    host = f"[{settings.host}]" if ":" in settings.host else settings.host
    host = "localhost" if host in ("0.0.0.0", "[::]") else host
    root = (settings.public_url or f"http://{host}:{listener.getsockname()[1]}").rstrip("/")
    link = f"{root}/?{urlencode({'token': token})}" if token else f"{root}/"
    greeting = f"whywhere keeps its data in {settings.data_dir}. Stop it with Ctrl-C."
    if not token and users.lack_admin(store):
        greeting += " There is no admin yet. This link makes one, once."
        link = root + users.invite(store, None, by=None)
    # Gunicorn forks, and a connection must not be shared.
    store.engine.dispose()

    def when_ready(arbiter: object) -> None:
        logs.configure(settings, take_over="gunicorn.error")
        announce(f"{greeting}\nOpen {link}")
        if open_browser and token:
            _open(link, settings)

    options = OPTIONS | {"when_ready": when_ready, "bind": f"fd://{listener.detach()}"}
    Supervisor(Gunicorn(settings, options)).run()


def _listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {settings.host}, port {settings.port}: {error.strerror}. "
            "Choose another with --host or --port."
        ) from None


def _start_pool(settings: Settings) -> subprocess.Popen[bytes]:
    environment = os.environ | settings.to_environment() | {"PYTHONSAFEPATH": "1"}
    command = [sys.executable, "-m", "whywhere.workspace.pool", str(os.getpid())]
    return subprocess.Popen(command, env=environment)


def _open(link: str, settings: Settings) -> None:
    # Other accounts can read a browser's command line, so the token travels in a private file.
    page = settings.data_dir / "open.html"
    page.write_text(f'<meta http-equiv="refresh" content="0;url={escape(link)}">')
    Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
