"""Hashing and checking passwords, and slowing down those who guess."""

from datetime import timedelta
from functools import cache
from threading import BoundedSemaphore

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import delete, func, select

from whywhere.errors import InputError
from whywhere.workspace.records import User, now
from whywhere.workspace.store import Store
from whywhere.workspace.team.credentials import digest
from whywhere.workspace.team.records import Attempt

SHORTEST, LONGEST = 12, 200
WINDOW_MINUTES = 15
# The tight limit is per name and address, so that a stranger cannot easily lock a user out.
MOST_PER_PAIR, MOST_PER_NAME, MOST_PER_ADDRESS = 10, 100, 100

_HASHER = PasswordHasher()
# Each Argon2 hash takes 64 MB.
_HASHING = BoundedSemaphore(2)


def hashed(password: str) -> str:
    if not SHORTEST <= len(password) <= LONGEST:
        raise InputError(f"A password has {SHORTEST} to {LONGEST} characters.", column="password")
    with _HASHING:
        return _HASHER.hash(password)


def check(store: Store, name: str, password: str, address: str) -> User:
    """Return the user whose password this is. An unknown name takes as long as a known one."""
    attempt = Attempt(name_hash=digest(name), address=address[:100])
    _throttle(store, attempt)
    found = store.all(select(User).where(User.name == name, ~User.disabled))
    stored = found[0].password_hash if found else None
    if not _verifies(stored or _decoy(), password) or not stored:
        raise InputError("That name and password do not match.", code="wrong_password")
    with store.transaction() as session:
        same = (Attempt.name_hash == attempt.name_hash) & (Attempt.address == attempt.address)
        session.execute(delete(Attempt).where(same))
    return found[0]


def _throttle(store: Store, attempt: Attempt) -> None:
    """Record the attempt before counting, so that guesses sent together all count."""
    with store.transaction() as session:
        window = now() - timedelta(minutes=WINDOW_MINUTES)
        session.execute(delete(Attempt).where(Attempt.created < window))
        session.add(attempt)
    name, address = Attempt.name_hash == attempt.name_hash, Attempt.address == attempt.address
    limits = [(name & address, MOST_PER_PAIR), (name, MOST_PER_NAME), (address, MOST_PER_ADDRESS)]
    if any(store.all(select(func.count()).where(which))[0] > most for which, most in limits):
        store.remove(attempt)
        message = f"Too many wrong passwords. Try again in {WINDOW_MINUTES} minutes."
        raise InputError(message, code="too_many_requests")


def _verifies(stored: str, password: str) -> bool:
    try:
        with _HASHING:
            return _HASHER.verify(stored, password)
    except VerificationError:
        return False


@cache
def _decoy() -> str:
    return _HASHER.hash("")
