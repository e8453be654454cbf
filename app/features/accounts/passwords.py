"""Argon2 password hashes, and the limit on guessing them."""

import threading
from datetime import timedelta

from pwdlib import PasswordHash
from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from app.core.database import lock, now
from app.core.errors import TooManyAttempts
from app.features.accounts.tables import SignInAttempt
from app.web.credentials import hash_secret

WINDOW = timedelta(minutes=10)
# A name takes more guesses from everywhere than from one address, so that one stranger cannot lock it.
MAX_GUESSES_AT_NAME_FROM_ADDRESS, MAX_GUESSES_AT_NAME, MAX_GUESSES_FROM_ADDRESS = 5, 25, 50

_hasher = PasswordHash.recommended()
_hashing = threading.Semaphore(2)  # Each hash takes 64 MB.


def hash_password(password: str) -> str:
    with _hashing:
        return _hasher.hash(password)


def _count_guess(session: Session, name_hash: str, address: str) -> None:
    """Committed before the check, so that parallel guesses gain nothing."""
    name, place = SignInAttempt.name_hash == name_hash, SignInAttempt.address == address
    limits = (
        (name & place, MAX_GUESSES_AT_NAME_FROM_ADDRESS),
        (name, MAX_GUESSES_AT_NAME),
        (place, MAX_GUESSES_FROM_ADDRESS),
    )
    lock(session, "sign in")
    session.execute(delete(SignInAttempt).where(SignInAttempt.at < now() - WINDOW))
    if any(session.scalars(select(func.count()).where(these)).one() >= most for these, most in limits):
        raise TooManyAttempts(
            f"Too many wrong passwords. Try again in {WINDOW.seconds // 60} minutes.",
            headers={"Retry-After": str(WINDOW.seconds)},
        )
    session.add(SignInAttempt(name_hash=name_hash, address=address))
    session.commit()


def check_password(
    session: Session, name_key: str, password: str, password_hash: str | None, address: str
) -> bool:
    """Commits the session, so call it before any change: a second connection could starve the pool."""
    # People type their password in the name's field, so the name is not stored as it came.
    name_hash = hash_secret(name_key)
    _count_guess(session, name_hash, address)
    if password_hash is None:
        hash_password(password)  # An unknown name takes as long as a known one.
        return False
    with _hashing:
        if not _hasher.verify(password, password_hash):
            return False
    session.execute(delete(SignInAttempt).filter_by(name_hash=name_hash, address=address))
    session.commit()
    return True
