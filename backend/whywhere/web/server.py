"""`whywhere serve`: gunicorn for the app, with a pool of job workers beside it."""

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

from whywhere.errors import InputError
from whywhere.web.app import create_app
from whywhere.web.guard import LOOPBACK
from whywhere.where.warmup import warm_up
from whywhere.workspace import database
from whywhere.workspace.settings import Settings
from whywhere.workspace.store import Store

THREADS = 16


class Gunicorn(BaseApplication):  # type: ignore[misc]
    def __init__(self, settings: Settings, options: dict[str, object]) -> None:
        self.settings, self.options = settings, options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        Thread(target=warm_up, daemon=True).start()
        return create_app(Store(self.settings))


def serve(settings: Settings, *, announce: Callable[[str], None], open_browser: bool) -> None:
    """Serve until interrupted. `announce` is given the link to open."""
    if settings.host not in LOOPBACK:
        raise InputError(
            f"Cannot listen on {settings.host}: whywhere has no accounts, so it serves only this "
            "machine, on 127.0.0.1. To reach it from elsewhere, forward the port with SSH."
        )
    settings = settings.model_copy(update={"token": settings.token or secrets.token_urlsafe(32)})
    os.umask(0o077)
    listener = _listen(settings)
    database.prepare(settings)
    host = "[::1]" if settings.host == "::1" else settings.host
    link = f"http://{host}:{listener.getsockname()[1]}/?{urlencode({'token': settings.token})}"
    pool = _start_pool(settings)

    def when_ready(_arbiter: object) -> None:
        announce(link)
        if open_browser:
            _open(link, settings)

    def on_exit(_arbiter: object) -> None:
        pool.terminate()
        pool.wait()

    options = {
        "bind": f"fd://{listener.detach()}",
        # One process, so that its threads share the tables and the warm model hosts.
        "workers": 1,
        "worker_class": "gthread",
        "threads": THREADS,
        "timeout": 120,
        "graceful_timeout": 5,
        "loglevel": "warning",
        "control_socket_disable": True,
        "forwarded_allow_ips": "",
        "when_ready": when_ready,
        "on_exit": on_exit,
    }
    Gunicorn(settings, options).run()


def _listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else error
        raise InputError(
            f"Cannot listen on port {settings.port}: {reason}. Choose another with --port."
        ) from None


def _start_pool(settings: Settings) -> subprocess.Popen[bytes]:
    environment = os.environ | {"WHYWHERE_DATA_DIR": str(settings.data_dir), "PYTHONSAFEPATH": "1"}
    return subprocess.Popen([sys.executable, "-m", "whywhere.workspace.pool"], env=environment)


def _open(link: str, settings: Settings) -> None:
    # Other accounts can read a browser's command line, so the token travels in a private file.
    page = settings.data_dir / "open.html"
    page.write_text(f'<meta http-equiv="refresh" content="0;url={escape(link)}">')
    Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
