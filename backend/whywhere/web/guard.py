"""Who is calling: a signed-in user or, on a server without accounts, the launch token's holder.

Other accounts on a machine can reach its loopback, and so can any web page that the user has open.
"""

import hmac
from urllib.parse import urlsplit

from flask import Response, abort, after_this_request, g, redirect, request
from werkzeug.wrappers import Response as BaseResponse

from whywhere.web import access
from whywhere.web.context import address_of, store
from whywhere.workspace.settings import LOOPBACK
from whywhere.workspace.team import credentials

HEADERS = {
    # Mantine and ECharts set styles at run time.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; connect-src 'self'; "
        "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; font-src 'self' data:; "
        "base-uri 'self'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def admit() -> BaseResponse | None:
    accounts = store().settings.needs_accounts
    # A page can point its own domain at 127.0.0.1, but it cannot choose the Host that is sent.
    if not accounts and urlsplit(f"//{request.host}").hostname not in LOOPBACK:
        abort(403, "This server answers only to 127.0.0.1 and localhost.")
    if request.origin not in (None, "{}://{}".format(*urlsplit(address_of("")))):
        abort(403, f"Requests from other web pages are refused. This app is at {address_of('/')}")
    if not request.path.startswith("/api/"):
        return _take_token() if not accounts and _is_token(request.args.get("token")) else None
    if request.blueprint == "health":
        return None
    level = access.level_needed()
    bearer = request.authorization.token if request.authorization else None
    if accounts:
        _identify(bearer)
        if g.user is None and level != "anyone":
            abort(401, "Sign in, or send an API token as a Bearer.")
    elif not _is_token(bearer or cookie()):
        abort(401, "Open the link that `whywhere serve` printed, or send its token as a Bearer.")
    access.authorize(level)
    return None


def _identify(bearer: str | None) -> None:
    if bearer:
        g.user = credentials.holder(store(), "token", bearer)
        return
    g.user = credentials.holder(store(), "session", cookie())
    # A browser adds the cookie whoever asks, and names the page that asked in Origin.
    if g.user and request.method not in ("GET", "HEAD") and request.origin is None:
        abort(403, "A change by cookie must carry an Origin header. Programs use an API token.")


def _take_token() -> BaseResponse:
    """Move the launch token from the address, which is shown and shared, into a cookie."""
    set_cookie(request.args["token"])
    return redirect("/")


def cookie() -> str:
    return request.cookies.get(_cookie_name(), "")


def set_cookie(secret: str) -> None:
    """Sign the browser in or, with an empty secret, out."""

    @after_this_request
    def add(response: Response) -> Response:
        response.set_cookie(
            _cookie_name(),
            secret,
            max_age=credentials.LIFETIMES["session"] if secret else 0,
            path=request.script_root or "/",
            secure=request.is_secure,
            httponly=True,
            samesite="Strict",
        )
        return response


def _cookie_name() -> str:
    # Cookies ignore ports, so two servers would sign each other out.
    return f"whywhere_{urlsplit(address_of('')).port or 0}"


def _is_token(given: str | None) -> bool:
    token = store().settings.token
    return bool(given and token and hmac.compare_digest(given.encode(), token.encode()))


def add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response
