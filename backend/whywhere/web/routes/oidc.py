"""Signing in through an OpenID Connect provider."""

import re
import secrets
from typing import Any, cast
from urllib.parse import urlencode

from apiflask import APIBlueprint, APIFlask
from flask import abort, current_app, redirect, request, session
from werkzeug.wrappers import Response

from whywhere.errors import InputError
from whywhere.web.access import allow
from whywhere.web.context import address_of, store
from whywhere.web.routes.sessions import sign_in
from whywhere.workspace.logs import log
from whywhere.workspace.settings import Settings
from whywhere.workspace.team import users

blueprint = APIBlueprint("oidc", __name__)

REDIRECT = {302: "The next page"}


def configure(app: APIFlask, settings: Settings) -> None:
    if settings.oidc_issuer is None:
        return
    from authlib.integrations.flask_client import OAuth

    # It signs only the cookie that lasts for one trip to the provider, so it need not be kept.
    app.secret_key = secrets.token_bytes(32)
    public_url = settings.public_url or ""
    app.config.update(
        SESSION_COOKIE_NAME="whywhere_oidc",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=public_url.startswith("https:"),
    )
    app.extensions["oidc"] = OAuth(app).register(
        "provider",
        client_id=settings.oidc_client_id,
        client_secret=settings.oidc_client_secret,
        server_metadata_url=f"{settings.oidc_issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={
            "scope": "openid email",
            "code_challenge_method": "S256",
            "default_timeout": 10,
        },
    )


def _provider() -> Any:
    return current_app.extensions.get("oidc") or abort(404, "This server has no OIDC provider.")


@blueprint.get("/oidc/login")
@blueprint.doc(responses=REDIRECT)
@allow("anyone")
def start_sign_in() -> Response:
    """Send the browser to the provider. It comes back to the app's path in `next`."""
    provider, wanted = _provider(), request.args.get("next", "")
    session.clear()
    session["next"] = wanted if re.fullmatch(r"/[!-~]{0,2000}", wanted) else "/"
    try:
        return cast(Response, provider.authorize_redirect(address_of("/api/oidc/callback")))
    except OSError as error:
        return _failed(error)


@blueprint.get("/oidc/callback")
@blueprint.doc(responses=REDIRECT)
@allow("anyone")
def finish_sign_in() -> Response:
    """Take the provider's answer. A failure leads to the app, with `sign_in_error` set."""
    provider = _provider()
    try:
        token = provider.authorize_access_token()
        sign_in(users.from_provider(store(), _claims(provider, token)))
    except Exception as error:  # noqa: BLE001 - the protocol's libraries share no base class
        return _failed(error)
    return redirect(address_of(session.pop("next", "/")))


def _claims(provider: Any, token: dict[str, Any]) -> dict[str, Any]:
    claims = dict(token["userinfo"])
    # A provider may leave the address out of the ID token, and give it only when asked.
    if "email" not in claims and (asked := provider.userinfo(token=token))["sub"] == claims["sub"]:
        return dict(asked) | claims
    return claims


def _failed(error: Exception) -> Response:
    # A code, not a message: anyone can write an address, and the page would show their words.
    code = error.code if isinstance(error, InputError) else "provider"
    log.warning("OIDC sign-in failed", exc_info=error)
    return redirect(address_of(f"/?{urlencode({'sign_in_error': code})}"))
