"""Running behind a reverse proxy, perhaps under a sub-path."""

from collections.abc import Iterable
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.middleware.proxy_fix import ProxyFix

from whywhere.workspace.settings import Settings


def behind_proxy(app: WSGIApplication, settings: Settings) -> WSGIApplication:
    if settings.public_url:
        app = _mounted(app, settings.public_url)
    hops = settings.proxies
    return ProxyFix(app, x_for=hops, x_proto=min(hops, 1)) if hops else app


def _mounted(app: WSGIApplication, public_url: str) -> WSGIApplication:
    public = urlsplit(public_url.rstrip("/"))

    def mounted(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        # Some proxies strip the sub-path and some pass it on.
        if f"{environ['PATH_INFO']}/".startswith(f"{public.path}/"):
            environ["PATH_INFO"] = environ["PATH_INFO"].removeprefix(public.path) or "/"
        environ.update({"SCRIPT_NAME": public.path, "wsgi.url_scheme": public.scheme})
        return app(environ, start_response)

    return mounted
