"""`aegret.open`."""

import io
import os
from typing import Any, Literal, TypedDict, Unpack, cast, overload

from . import _native
from ._keys import Identities, Passphrase, Recipients, keyring
from ._reader import FileReader
from ._types import Path, Readable, Writable
from ._writer import FileWriter, TextWriter

Place = Path | bytes | Readable | Writable


class Options(TypedDict, total=False):
    recipients: Recipients | None
    identities: Identities | None
    passphrase: Passphrase | None
    key: _native.Key | None
    context: str | bytes
    cipher: str | None
    armor: bool
    header: Place | None
    max_work_factor: int | None
    encoding: str | None
    errors: str | None
    newline: str | None


def context_bytes(context: str | bytes) -> bytes:
    return context.encode() if isinstance(context, str) else bytes(memoryview(context))


def _place(file: Place, method: str) -> object:
    """A path as a `str`, or a binary file object."""
    if isinstance(file, io.TextIOBase):
        raise TypeError("the file beneath must be binary")
    if hasattr(file, method):
        return file
    if isinstance(file, str | bytes | os.PathLike):
        return os.fsdecode(file)
    raise TypeError(f"expected a path or a file with `{method}`, not {type(file).__name__}")


def _is_same_path(first: object, second: object) -> bool:
    are_paths = isinstance(first, str) and isinstance(second, str)
    return are_paths and os.path.realpath(str(first)) == os.path.realpath(str(second))


@overload
def open(file: Place, mode: Literal["rb"] = "rb", **options: Unpack[Options]) -> FileReader: ...
@overload
def open(file: Place, mode: Literal["wb", "xb"], **options: Unpack[Options]) -> FileWriter: ...
@overload
def open(file: Place, mode: Literal["r", "rt"], **options: Unpack[Options]) -> io.TextIOWrapper: ...
@overload
def open(
    file: Place, mode: Literal["w", "wt", "x", "xt"], **options: Unpack[Options]
) -> TextWriter: ...
@overload
def open(file: Place, mode: str, **options: Unpack[Options]) -> Any: ...
def open(
    file: Place,
    mode: str = "rb",
    *,
    recipients: Recipients | None = None,
    identities: Identities | None = None,
    passphrase: Passphrase | None = None,
    key: _native.Key | None = None,
    context: str | bytes = b"",
    cipher: str | None = None,
    armor: bool = False,
    header: Place | None = None,
    max_work_factor: int | None = None,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
) -> Any:
    """Opens an encrypted file at a path, or over a binary file object, which it leaves open.

    `mode` is `r`, `w` or `x`, with `b` for bytes. Without it the file is text, by default UTF-8.
    A file that is written appears, or becomes valid, only when it is closed.

    - `recipients`: public keys, or paths of files that list them.
    - `identities`: paths of key files, key text, or callables that return either. A new file with
      no recipients is for their public keys.
    - `passphrase`: the file's passphrase, or that of a protected identity.
    - `key`: a `Key`, for a raw stream in place of a file.
    - `context`: binds the file to a purpose. It is not stored, and reading needs it again.
    - `cipher`, `armor`: the scheme of a new file, and whether it is written as base64.
    - `header`: where the header is, if it is kept apart from the data.
    - `max_work_factor`: allows passphrases that cost up to 2 to this power: 20, at most 22.
    """
    kind = "".join(sorted(mode, key=lambda letter: letter in "bt"))
    if kind[:1] not in ("r", "w", "x") or kind[1:] not in ("", "b", "t"):
        raise ValueError(f"invalid mode {mode!r}: an encrypted file is read, or written whole")
    reads, is_text = kind[0] == "r", kind[1:] != "b"
    if not is_text and (encoding, errors, newline) != (None, None, None):
        raise ValueError("a binary mode takes no `encoding`, `errors` or `newline`")
    encoding = encoding or "utf-8"
    if is_text:
        # Refuses wrong arguments before anything is written.
        io.TextIOWrapper(io.BytesIO(), encoding, errors, newline)

    method = "read" if reads else "write"
    data, apart = _place(file, method), None if header is None else _place(header, method)
    if apart is not None and (armor or apart is data or _is_same_path(apart, data)):
        raise ValueError("a header that is kept apart needs a file of its own, and no armor")

    keys: _native.Key | _native.Keyring
    if key is None:
        if reads and identities is None and passphrase is None:
            raise ValueError("reading needs `identities`, a `passphrase` or a `key`")
        keys = keyring(None if reads else recipients, identities, passphrase, max_work_factor)
    elif not isinstance(key, _native.Key):
        raise TypeError(f"`key` is an aegret.Key, not {type(key).__name__}")
    elif armor or any(it is not None for it in (recipients, identities, passphrase, cipher, apart)):
        raise ValueError("a raw stream takes no other keys, and no `cipher`, `armor` or `header`")
    else:
        keys = key

    binary: io.BufferedIOBase
    if reads:
        binary = FileReader(_native.Reader(data, apart, keys, context_bytes(context), None))
    else:
        replace = kind[0] == "w"
        binary = FileWriter(
            _native.Writer(data, apart, keys, context_bytes(context), cipher, armor, replace)
        )
    if not is_text:
        return binary
    wrapper = io.TextIOWrapper if reads else TextWriter
    return wrapper(cast(Any, binary), encoding, errors, newline)
