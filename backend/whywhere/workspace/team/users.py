"""User accounts."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import delete, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from whywhere.errors import InputError
from whywhere.workspace.records import User
from whywhere.workspace.store import ConflictError, ForbiddenError, NotFoundError, Store
from whywhere.workspace.team import audit, credentials, passwords, projects
from whywhere.workspace.team.records import Credential

# ASCII only, so that nobody can pose as a colleague with a look-alike letter.
_NAME = re.compile(r"[a-z0-9][a-z0-9.@_+'-]{0,199}")


def listed(store: Store) -> Sequence[User]:
    return store.all(select(User).order_by(User.name))


def spelt(name: str) -> str:
    name = name.strip().lower()
    if not _NAME.fullmatch(name):
        message = "A user name is an email address, or a word of letters, digits, dots and dashes."
        raise InputError(message, column="name")
    return name


def named(store: Store, name: str) -> User:
    if found := store.all(select(User).where(User.name == spelt(name))):
        return found[0]
    raise NotFoundError(f"There is no user {name!r}. An admin can add them.")


def create(store: Store, name: str, *, is_admin: bool, by: int | None) -> User:
    with store.transaction() as session:
        return _add(session, User(name=spelt(name), is_admin=is_admin), by)


def _add(session: Session, user: User, by: int | None) -> User:
    session.add(user)
    try:
        session.flush()
    except IntegrityError:
        raise ConflictError(f"There is a user {user.name!r} already.") from None
    session.add(audit.entry(by, "added admin" if user.is_admin else "added user", user.name))
    if user.is_admin:
        credentials.revoke(session, None, "invitation")
        projects.adopt_unowned(session, user)
    return user


def change(store: Store, user: User, changes: Mapping[str, bool], *, by: int | None) -> User:
    if user.id == by:
        raise ConflictError("Another admin has to do that, so that one admin always remains.")
    actions = {"disabled": ("enabled", "disabled"), "is_admin": ("demoted", "promoted")}
    with store.transaction() as session:
        user = session.get_one(User, user.id)
        for name, value in changes.items():
            setattr(user, name, value)
            session.add(audit.entry(by, f"{actions[name][value]} user", user.name))
        if user.disabled:
            credentials.revoke(session, user.id, "session", "token", "invitation")
    return user


def invite(store: Store, user: User | None, *, by: int | None) -> str:
    """Return the path of a one-time link that sets a user's, or the first admin's, password."""
    user_id = user.id if user else None
    with store.transaction() as session:
        credentials.revoke(session, user_id, "invitation")
        session.add(audit.entry(by, "made a password link", user.name if user else "first admin"))
        # Browsers send no fragment, so the code stays out of a proxy's log.
        return f"/welcome#{credentials.issue(session, 'invitation', user_id)[1]}"


def lack_admin(store: Store) -> bool:
    return not store.all(select(User.id).where(User.is_admin).limit(1))


def invited(store: Store, code: str) -> User | None:
    """Return the user whom a link is for, or None if it is the first admin's."""
    found = store.all(select(Credential).where(credentials.matching("invitation", code)))
    user = store.require(User, found[0].user_id) if found and found[0].user_id else None
    if not found or (user and user.disabled):
        raise _used_up()
    return user


def accept(store: Store, code: str, name: str, password: str) -> User:
    user = invited(store, code)
    password_hash = passwords.hashed(password)
    with store.transaction() as session:
        spend = delete(Credential).where(credentials.matching("invitation", code))
        if session.scalar(spend.returning(Credential.id)) is None:
            raise _used_up()
        user = user or _add(session, User(name=spelt(name), is_admin=True), None)
        _set_password(session, user, password_hash)
    return user


def _used_up() -> InputError:
    return InputError("This link has been used, or has expired. Ask for a new one.", code="used_up")


def set_password(store: Store, user: User, password: str) -> None:
    password_hash = passwords.hashed(password)
    with store.transaction() as session:
        _set_password(session, user, password_hash)


def _set_password(session: Session, user: User, password_hash: str) -> None:
    session.execute(update(User).where(User.id == user.id).values(password_hash=password_hash))
    credentials.revoke(session, user.id, "session", "invitation")
    session.add(audit.entry(user.id, "set password", user.name))


def from_provider(store: Store, claims: Mapping[str, Any]) -> User:
    """Return the user whom an OIDC provider vouches for."""
    subject = json.dumps([claims["iss"], claims["sub"]])
    known = store.all(select(User).where(User.oidc_subject == subject))
    user = known[0] if known else _link(store, claims, subject)
    if user.disabled:
        raise ForbiddenError("This account is disabled.", code="disabled")
    return user


def _link(store: Store, claims: Mapping[str, Any], subject: str) -> User:
    # Colleagues share by name, so an address that anyone could have typed in names nobody.
    if not claims.get("email") or claims.get("email_verified") is not True:
        raise ForbiddenError(
            "The provider sent no verified email address.", code="unverified_email"
        )
    name = spelt(claims["email"])
    with store.transaction() as session:
        user = session.scalar(select(User).where(User.name == name))
        if user is None and store.settings.oidc_signup:
            user = _add(session, User(name=name, is_admin=False), None)
        if user is None or user.oidc_subject:
            raise ForbiddenError(
                f"{name} has no account here yet. Ask an admin to add it.", code="no_account"
            )
        user.oidc_subject = subject
    return user
