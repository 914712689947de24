"""Who may use the server: the holder of the launch token, from the app's own pages.

Other accounts on a machine can reach its loopback, and so can any web page that the user has open.
"""

import hmac
from urllib.parse import urlsplit

from flask import Response, abort, redirect, request
from werkzeug.wrappers import Response as BaseResponse

from whywhere.web.context import store

LOOPBACK = frozenset({"127.0.0.1", "localhost", "::1"})

HEADERS = {
    # Mantine and ECharts set styles at run time.
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
        "font-src 'self' data:; object-src 'none'; base-uri 'self'; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def admit() -> BaseResponse | None:
    # A page can point its own domain at 127.0.0.1, but it cannot choose the Host that is sent.
    if urlsplit(f"//{request.host}").hostname not in LOOPBACK:
        abort(403, "This server answers only to 127.0.0.1 and localhost.")
    if request.origin not in (None, f"{request.scheme}://{request.host}"):
        abort(403, "Requests from other web pages are refused.")
    if not request.path.startswith("/api/"):
        return _sign_in() if _is_token(request.args.get("token")) else None
    bearer = request.authorization.token if request.authorization else None
    if request.path != "/api/health" and not _is_token(bearer or request.cookies.get(_cookie())):
        abort(401, "Open the link that `whywhere serve` printed, or send its token as a Bearer.")
    return None


def _sign_in() -> BaseResponse:
    """Move the token from the address, which is shown and shared, into a cookie."""
    response = redirect(f"{request.script_root}/")
    response.set_cookie(_cookie(), request.args["token"], httponly=True, samesite="Strict")
    return response


def _cookie() -> str:
    # Cookies ignore ports, so two servers would sign each other out.
    return f"whywhere_{urlsplit(f'//{request.host}').port}"


def _is_token(given: str | None) -> bool:
    token = store().settings.token
    return bool(given and token and hmac.compare_digest(given.encode(), token.encode()))


def add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response
