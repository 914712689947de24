"""Sessions, API tokens and invitations. Only their hashes are stored."""

import hashlib
import secrets
from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import ColumnElement, delete, func, or_, select
from sqlalchemy.orm import Session

from whywhere.errors import LimitError
from whywhere.workspace.records import User, now
from whywhere.workspace.store import Store
from whywhere.workspace.team import audit
from whywhere.workspace.team.records import Credential, CredentialKind

LIFETIMES = {"session": timedelta(days=14), "invitation": timedelta(days=3)}
MAX_TOKENS = 100


def digest(secret: str) -> str:
    # The secrets are long and random, so a fast hash is enough.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def issue(
    session: Session, kind: CredentialKind, user_id: int | None, name: str = ""
) -> tuple[Credential, str]:
    secret = f"ww_{secrets.token_urlsafe(32)}"
    expires = now() + LIFETIMES[kind] if kind in LIFETIMES else None
    credential = Credential(
        kind=kind, user_id=user_id, name=name, sha256=digest(secret), expires=expires
    )
    session.execute(delete(Credential).where(Credential.expires < now()))
    session.add(credential)
    return credential, secret


def matching(kind: CredentialKind, secret: str) -> ColumnElement[bool]:
    fresh = or_(Credential.expires.is_(None), Credential.expires > now())
    return (Credential.kind == kind) & (Credential.sha256 == digest(secret)) & fresh


def holder(store: Store, kind: CredentialKind, secret: str) -> User | None:
    found = store.all(select(User).join(Credential).where(matching(kind, secret), ~User.disabled))
    return found[0] if found else None


def revoke(session: Session, user_id: int | None, *kinds: CredentialKind) -> None:
    session.execute(
        delete(Credential).where(Credential.user_id == user_id, Credential.kind.in_(kinds))
    )


def start_session(store: Store, user: User) -> str:
    with store.transaction() as session:
        session.add(audit.entry(user.id, "signed in", user.name))
        return issue(session, "session", user.id)[1]


def end_session(store: Store, secret: str) -> None:
    with store.transaction() as session:
        session.execute(delete(Credential).where(matching("session", secret)))


def _tokens_of(user: User) -> ColumnElement[bool]:
    return (Credential.user_id == user.id) & (Credential.kind == "token")


def tokens(store: Store, user: User) -> Sequence[Credential]:
    return store.all(select(Credential).where(_tokens_of(user)).order_by(Credential.id))


def create_token(store: Store, user: User, name: str) -> tuple[Credential, str]:
    if store.all(select(func.count()).where(_tokens_of(user)))[0] >= MAX_TOKENS:
        raise LimitError(f"You have {MAX_TOKENS} tokens, which is the limit. Revoke one first.")
    with store.transaction() as session:
        session.add(audit.entry(user.id, "created token", name))
        return issue(session, "token", user.id, name)


def revoke_token(store: Store, user: User, token_id: int) -> None:
    token = store.require(Credential, token_id, _tokens_of(user))
    store.remove(token, noting=audit.entry(user.id, "revoked token", token.name))
