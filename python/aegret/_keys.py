"""The forms that recipients, identities and passphrases may take."""

import os
import re
import secrets
from collections.abc import Callable, Iterable, Iterator
from typing import Self, TypeAlias

from . import _native
from ._types import Path

_SECRET_KEY = re.compile(r"(?im)AGE-SECRET-KEY-|^\W*(AGE-PLUGIN-[\w+.-]+-1|-----BEGIN )|\n")
_PUBLIC_KEY = re.compile(r"(?i)^\W*(age1[a-z0-9+-]*\s*(#|$)|(ssh|ecdsa|sk)-\S+\s+AAAA)|\n")
# Enough to let the parser see that a file is past its limit.
_MAX_KEY_FILE = (16 << 20) + 1
_TEXT = "the key text"


class Secret:
    """Key text or a passphrase that no repr, log or Dask task name shows.

    Pickling it does carry the secret. That is how workers get it.
    """

    def __init__(self, value: str | bytes) -> None:
        self._value = value.encode() if isinstance(value, str) else bytes(memoryview(value))
        self._name = _TEXT
        # Tokens are hashes of reprs. A hash of the secret would let guesses be checked.
        self._label = secrets.token_hex(16)

    def expose(self) -> bytes:
        """The secret itself."""
        return self._value

    def __repr__(self) -> str:
        return f"<aegret.{type(self).__name__} {self._label}>"

    def __dask_tokenize__(self) -> str:
        return self._label


class Identity(Secret):
    """A secret key in age's format, to read files with."""

    @classmethod
    def generate(cls, *, x25519: bool = False) -> Self:
        """A new post-quantum key, or an X25519 key, which mixes with SSH keys."""
        return cls(_native.generate_identity(x25519))

    @property
    def public_key(self) -> str:
        """The recipient, which anyone may know."""
        return "\n".join(public_keys(self))

    def save(self, path: Path) -> None:
        """Saves the key in a new file that only its owner can read. Nothing is ever overwritten."""
        _native.save_secret(path, self._value)


Recipients: TypeAlias = Path | bytes | Iterable["Recipients"]
Identities: TypeAlias = Path | bytes | Secret | Callable[[], "Identities"] | Iterable["Identities"]
Passphrase: TypeAlias = str | Secret | Callable[[], str]


class Deferred:
    """A callable that gives secrets. Its own repr may show its arguments."""

    def __init__(self, function: Callable[[], object]) -> None:
        self._function = function
        self._label = secrets.token_hex(16)

    def __call__(self) -> object:
        return self._function()

    def __repr__(self) -> str:
        return f"<a callable {self._label}>"


def _flatten(keys: object) -> Iterator[object]:
    if isinstance(keys, Iterable) and not isinstance(keys, str | bytes):
        for item in keys:
            yield from _flatten(item)
    elif keys is not None:
        yield keys


def _contents(key: object, text: re.Pattern[str]) -> tuple[str, bytes]:
    """A name for messages, and the key file that `key` is or names."""
    if isinstance(key, bytes):
        return _TEXT, key
    if isinstance(key, str) and text.search(key):
        return _TEXT, key.encode()
    if not isinstance(key, str | os.PathLike):
        raise TypeError(f"a key is a path or key text, not {type(key).__name__}")
    try:
        with open(key, "rb") as file:
            return os.fsdecode(key), file.read(_MAX_KEY_FILE)
    except OSError:
        pass
    # Python's message would repeat the path, which may be a secret in the wrong place.
    _native.Keyring.check_path(key)
    raise OSError("the key file could not be read")


def gather_recipients(recipients: object) -> list[tuple[str, bytes]]:
    return [_contents(key, _PUBLIC_KEY) for key in _flatten(recipients)]


def gather_identities(identities: object) -> list[Secret | Deferred]:
    """Identities that need no file any more, and that show nothing."""
    gathered: list[Secret | Deferred] = []
    for key in _flatten(identities):
        if isinstance(key, Secret | Deferred):
            gathered.append(key)
        elif callable(key):
            gathered.append(Deferred(key))
        else:
            name, contents = _contents(key, _SECRET_KEY)
            gathered.append(secret := Secret(contents))
            secret._name = name
    return gathered


def hide_passphrase(passphrase: object) -> Secret | Deferred | None:
    if passphrase is None or isinstance(passphrase, Secret | Deferred):
        return passphrase
    if isinstance(passphrase, str):
        return Secret(passphrase)
    if callable(passphrase):
        return Deferred(passphrase)
    raise TypeError(f"a passphrase is text, not {type(passphrase).__name__}")


def _identity_files(identities: object) -> Iterator[tuple[str, bytes]]:
    for key in gather_identities(identities):
        if isinstance(key, Deferred):
            yield from _identity_files(key())
        else:
            yield key._name, key.expose()


def _passphrase_text(passphrase: object) -> str | None:
    hidden = hide_passphrase(passphrase)
    if isinstance(hidden, Deferred):
        return _passphrase_text(hidden())
    return None if hidden is None else hidden.expose().decode()


def keyring(
    recipients: object, identities: object, passphrase: object, max_work_factor: int | None = None
) -> _native.Keyring:
    """Reads every file, and calls every callable."""
    public, private = gather_recipients(recipients), list(_identity_files(identities))
    text = _passphrase_text(passphrase)
    if not public and not private and text is None:
        raise ValueError("give `recipients`, `identities` or a `passphrase`")
    return _native.Keyring(public, private, text, max_work_factor)


def public_keys(identities: Identities, *, passphrase: Passphrase | None = None) -> list[str]:
    """The recipient of each identity. `passphrase` unlocks protected key files."""
    return keyring(None, identities, passphrase).public_keys()
