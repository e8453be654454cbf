"""Encrypts destinations' secrets under a key that is in neither the database nor its backups.

The key is `CELEBVOICES_SECRET_KEY`, or else a file in the data folder, which every machine shares.
"""

import base64
import hashlib
import secrets
from pathlib import Path

lazy from cryptography.fernet import Fernet, InvalidToken, MultiFernet
lazy from filelock import FileLock

from app.core.errors import Conflict
from app.core.settings import get_settings
from app.core.storage import store, stored
from celebvoices.base.messages import Message

KEY_FILE = "secret.key"


class WrongKey(Conflict):
    def __init__(self) -> None:
        super().__init__(Message("wrong_key", file=KEY_FILE))


def whereabouts() -> str | None:
    """Where the key is, once there is one."""
    if get_settings().secret_key:
        return "CELEBVOICES_SECRET_KEY"
    return str(stored(KEY_FILE)) if stored(KEY_FILE).exists() else None


def _cipher(key: bytes) -> Fernet:
    return Fernet(base64.urlsafe_b64encode(hashlib.sha256(key.strip()).digest()))


def _ciphers(*files: Path) -> list[Fernet]:
    """The first encrypts. The file's key still opens what was stored before the setting was given."""
    setting = get_settings().secret_key
    keys = [setting.get_secret_value().encode()] if setting else []
    keys += [file.read_bytes() for file in (stored(KEY_FILE), *files) if file.exists()]
    return [_cipher(key) for key in keys]


def _write_key(path: Path) -> None:
    path.touch(0o600)
    path.write_text(f"{secrets.token_hex(32)}\n")


def encrypt(text: str) -> str:
    with FileLock(get_settings().folder("tmp") / "key.lock"):
        if not _ciphers():
            stored(store("tmp", ".key", _write_key)).rename(stored(KEY_FILE))
    return _ciphers()[0].encrypt(text.encode()).decode()


def decrypt(token: str, *other_key_files: Path) -> str:
    if not (ciphers := _ciphers(*other_key_files)):
        raise WrongKey
    try:
        return MultiFernet(ciphers).decrypt(token).decode()
    except InvalidToken:
        raise WrongKey from None
