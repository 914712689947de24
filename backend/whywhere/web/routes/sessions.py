"""Signing in and out, passwords and API tokens."""

from collections.abc import Sequence
from typing import Any

from apiflask import APIBlueprint
from flask import request

from whywhere.web import guard
from whywhere.web.access import allow
from whywhere.web.context import account, caller, store
from whywhere.web.schemas import team as shapes
from whywhere.web.schemas.common import list_of
from whywhere.workspace.records import User
from whywhere.workspace.team import credentials, passwords, users
from whywhere.workspace.team.records import Credential

blueprint = APIBlueprint("sessions", __name__)


def sign_in(user: User) -> User:
    guard.set_cookie(credentials.start_session(store(), user))
    return user


def _with_password(name: str, password: str) -> User:
    return passwords.check(store(), name.lower(), password, request.remote_addr or "")


@blueprint.get("/session")
@blueprint.output(shapes.Session)
@allow("anyone")
def show_session() -> dict[str, Any]:
    """Say who is signed in, and how to sign in."""
    settings = store().settings
    oidc = settings.oidc_issuer is not None
    return {"accounts": settings.needs_accounts, "oidc": oidc, "user": caller()}


@blueprint.post("/session")
@blueprint.input(shapes.SignIn, arg_name="body")
@blueprint.output(shapes.User)
@allow("anyone")
def create_session(body: shapes.SignIn) -> User:
    """Sign in with a password."""
    return sign_in(_with_password(body.name, body.password))


@blueprint.delete("/session")
@blueprint.output({}, 204)
@allow("user")
def delete_session() -> str:
    """Sign out."""
    credentials.end_session(store(), guard.cookie())
    guard.set_cookie("")
    return ""


@blueprint.post("/invitations/check")
@blueprint.input(shapes.InvitationCode, arg_name="body")
@blueprint.output(shapes.Invitee)
@allow("anyone")
def check_invitation(body: shapes.InvitationCode) -> shapes.Invitee:
    """Say whom a one-time link is for."""
    user = users.invited(store(), body.code)
    return shapes.Invitee(name=user.name if user else None)


@blueprint.post("/invitations/accept")
@blueprint.input(shapes.Acceptance, arg_name="body")
@blueprint.output(shapes.Person)
@allow("anyone")
def accept_invitation(body: shapes.Acceptance) -> User:
    """Set a password with a one-time link's code, and sign in."""
    return sign_in(users.accept(store(), body.code, body.name, body.password))


@blueprint.put("/session/password")
@blueprint.input(shapes.PasswordChange, arg_name="body")
@blueprint.output(shapes.User)
@allow("user")
def change_password(body: shapes.PasswordChange) -> User:
    """Change your password, which ends your other sessions."""
    user = _with_password(account().name, body.current)
    users.set_password(store(), user, body.password)
    return sign_in(user)


@blueprint.get("/tokens")
@blueprint.output(list_of(shapes.Token))
@allow("user")
def list_tokens() -> Sequence[Credential]:
    """List your API tokens."""
    return credentials.tokens(store(), account())


@blueprint.post("/tokens")
@blueprint.input(shapes.Naming, arg_name="body")
@blueprint.output(shapes.NewToken, 201)
@allow("user")
def create_token(body: shapes.Naming) -> shapes.NewToken:
    """Make an API token, which can do all that you can."""
    token, secret = credentials.create_token(store(), account(), body.name)
    return shapes.NewToken(id=token.id, name=token.name, created=token.created, secret=secret)


@blueprint.delete("/tokens/<int:token_id>")
@blueprint.output({}, 204)
@allow("user")
def revoke_token(token_id: int) -> str:
    """Revoke one of your API tokens."""
    credentials.revoke_token(store(), account(), token_id)
    return ""
