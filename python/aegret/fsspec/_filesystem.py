"""The file system."""

import contextlib
import functools
import os
import shutil
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import fsspec
from fsspec.compression import compr
from fsspec.config import apply_config
from fsspec.core import get_compression
from fsspec.implementations.chained import ChainedFileSystem
from fsspec.implementations.local import LocalFileSystem
from fsspec.utils import isfilelike, stringify_path

from .. import _keys, _native
from .._open import context_bytes
from .._reader import FileReader
from ..errors import FileError
from ._ranges import Ranges
from ._uploads import UploadWriter, start_upload

Info = dict[str, Any]

# What file systems call the fields that change with a file's contents.
_VERSION_FIELDS = ("ETag", "etag", "generation", "mtime", "created")
_MAX_HEADERS = 4096
_MAX_REQUEST = 64 << 20
_MAX_PARALLEL_REQUESTS = 16


class _HidesSecrets(type(ChainedFileSystem)):  # type: ignore[misc]
    """fsspec keeps, hashes and pickles a file system's arguments as they were given.

    So key files are read, and secrets hidden, before it sees them.
    """

    def __call__(cls, *args: Any, **options: Any) -> Any:
        options = apply_config(cls, options)
        recipients = _keys.gather_recipients(options.get("recipients"))
        _native.Keyring(recipients, [], None, None)
        options["recipients"] = [contents for _, contents in recipients]
        options["identities"] = _keys.gather_identities(options.get("identities"))
        options["passphrase"] = _keys.hide_passphrase(options.get("passphrase"))
        return super().__call__(*args, **options)


class _Download(FileReader):
    def __init__(self, reader: _native.Reader, file: Any) -> None:
        super().__init__(reader)
        self._file = file

    def close(self) -> None:
        super().close()
        self._file.close()


def _passed_on(name: str, paths: int = 1) -> Callable[..., Any]:
    """A method that is the same on ciphertext. Its first arguments are paths."""

    def method(self: "AegretFileSystem", *args: Any, **options: Any) -> Any:
        stripped = [self._strip_protocol(path) for path in args[:paths]]
        return getattr(self.target, name)(*stripped, *args[paths:], **options)

    method.__name__ = name
    method.__doc__ = getattr(ChainedFileSystem, name).__doc__
    return method


class AegretFileSystem(ChainedFileSystem, metaclass=_HidesSecrets):
    """Encrypts the files of another file system, as in `aegret::s3://bucket/key`.

    That one is `fs`, or else is made from `target_protocol` and `target_options`. The other
    arguments are those of `aegret.open`. Names and folders are not encrypted.

    Key files are read here, and pickling carries their contents, so workers need none. A callable
    is pickled instead of what it returns, and each copy calls it once, when it first needs a key.
    """

    protocol = "aegret"
    # fsspec's cache would keep the secrets until the process ends.
    cachable = False

    def __init__(
        self,
        fs: Any = None,
        *,
        recipients: _keys.Recipients | None = None,
        identities: _keys.Identities | None = None,
        passphrase: _keys.Passphrase | None = None,
        context: str | bytes = b"",
        cipher: str | None = None,
        max_work_factor: int | None = None,
        target_protocol: str = "file",
        target_options: dict[str, Any] | None = None,
        fo: str | None = None,
    ) -> None:
        super().__init__()
        self.target = fs or fsspec.filesystem(target_protocol, **(target_options or {}))
        self.root_marker, self.sep = self.target.root_marker, self.target.sep
        self._make_keyring = functools.partial(
            _keys.keyring, recipients, identities, passphrase, max_work_factor
        )
        self._context, self._cipher = context_bytes(context), cipher
        self._headers: dict[object, bytes] = {}
        # fsspec calls these on the class, too.
        self._strip_protocol = self._target_path
        self._parent = lambda path: self.target._parent(self._target_path(path))

    @functools.cached_property
    def _keyring(self) -> _native.Keyring:
        return self._make_keyring()

    def _target_path(self, path: Any) -> Any:
        if isinstance(path, list):
            return [self._target_path(item) for item in path]
        path = stringify_path(path)
        if path.startswith("aegret::"):
            path = path.rpartition("::")[2] if "://" in path else path.removeprefix("aegret::")
        return self.target._strip_protocol(path.removeprefix("aegret://"))

    def unstrip_protocol(self, name: str) -> str:
        return f"aegret::{self.target.unstrip_protocol(self._strip_protocol(name))}"

    def __repr__(self) -> str:
        return f"<AegretFileSystem over {type(self.target).__name__}>"

    exists = _passed_on("exists")
    isdir = _passed_on("isdir")
    isfile = _passed_on("isfile")
    created = _passed_on("created")
    modified = _passed_on("modified")
    checksum = _passed_on("checksum")
    ukey = _passed_on("ukey")
    mkdir = _passed_on("mkdir")
    makedirs = _passed_on("makedirs")
    rmdir = _passed_on("rmdir")
    rm_file = _passed_on("rm_file")
    rm = _passed_on("rm")
    cp_file = _passed_on("cp_file", paths=2)
    mv = _passed_on("mv", paths=2)

    def invalidate_cache(self, path: str | None = None) -> None:
        self.target.invalidate_cache(path and self._strip_protocol(path))

    def info(self, path: str, **options: Any) -> Info:
        """The target's details, with the size of the plaintext. Only `open` verifies that."""
        return self._describe(self.target.info(self._strip_protocol(path), **options))

    def ls(self, path: str, detail: bool = True, **options: Any) -> list[Any]:
        listing = self.target.ls(self._strip_protocol(path), detail=detail, **options)
        return self._describe_all(listing) if detail else listing

    def find(
        self,
        path: str,
        maxdepth: int | None = None,
        withdirs: bool = False,
        detail: bool = False,
        **options: Any,
    ) -> Any:
        search = functools.partial(self.target.find, maxdepth=maxdepth, withdirs=withdirs)
        return self._search(search, self._strip_protocol(path), detail, options)

    def glob(self, path: str, maxdepth: int | None = None, **options: Any) -> Any:
        pattern = self._strip_protocol(path).rstrip("/") + ("/" if path.endswith("/") else "")
        search = functools.partial(self.target.glob, maxdepth=maxdepth)
        return self._search(search, pattern, options.pop("detail", False), options)

    def _search(self, search: Callable[..., Any], path: str, detail: bool, options: Info) -> Any:
        found = search(path, detail=detail, **options)
        if not detail:
            return found
        infos = [info or self.target.info(name) for name, info in found.items()]
        return dict(zip(found, self._describe_all(infos), strict=True))

    def _describe_all(self, infos: list[Info]) -> list[Info]:
        if not self.target.async_impl or len(infos) < 2:
            return [self._describe(info) for info in infos]
        with ThreadPoolExecutor(_MAX_PARALLEL_REQUESTS) as pool:
            return list(pool.map(self._describe, infos))

    def _describe(self, info: Info) -> Info:
        """A file that is not a whole Aegret file keeps its size, and has `encrypted` false."""
        size = info.get("size")
        if info["type"] != "file" or size is None:
            return info
        fetch = functools.partial(self._fetch, info["name"])
        ranges = Ranges(fetch, size, self._headers.get(_version(info), b""))
        try:
            header_size, plaintext_size = _native.measure(ranges, size)
            self._remember(info, ranges.head[:header_size])
        except (FileError, FileNotFoundError, PermissionError):
            plaintext_size = None
        if plaintext_size is None:
            return {**info, "encrypted": False}
        # S3 gives the size under two names.
        sizes: Info = {name: plaintext_size for name in ("size", "Size") if name in info}
        return {**info, **sizes, "encrypted": True}

    def _fetch(self, path: str, start: int, end: int) -> bytes:
        if self.target.async_impl:
            return self.target.cat_file(path, start=start, end=end)
        with self.target.open(path, "rb", cache_type="none") as file:
            return _read_range(file, start, end)

    def _remember(self, info: Info, header: bytes) -> None:
        if len(self._headers) >= _MAX_HEADERS:
            self._headers.clear()
        if (version := _version(info)) is not None:
            self._headers[version] = header

    def get_file(self, rpath: str, lpath: Any = None, *args: Any, **options: Any) -> None:
        """Decrypts to a local file, which appears only if all of it verifies."""
        if lpath is None or isfilelike(lpath) or self.isdir(rpath):
            return super().get_file(rpath, lpath, *args, **options)
        destination = os.path.realpath(lpath)
        os.makedirs(folder := os.path.dirname(destination), exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".aegret-", dir=folder) as scratch:
            super().get_file(rpath, partial := os.path.join(scratch, "partial"), *args, **options)
            with contextlib.suppress(FileNotFoundError):
                shutil.copymode(destination, partial)
            os.replace(partial, destination)

    def open(
        self,
        path: str,
        mode: str = "rb",
        block_size: int | None = None,
        cache_options: Info | None = None,
        compression: str | None = None,
        **options: Any,
    ) -> Any:
        if mode not in ("wb", "xb"):
            return super().open(path, mode, block_size, cache_options, compression, **options)
        compression = get_compression(self._strip_protocol(path), compression)
        file = super().open(path, mode, block_size, cache_options, **options)
        if compression is not None:
            file.compress_with(compr[compression])
        return file

    def _open(
        self,
        path: str,
        mode: str = "rb",
        block_size: int | None = None,
        autocommit: bool = True,
        **options: Any,
    ) -> FileReader | UploadWriter:
        # These speak of the plaintext, and would mislead the target.
        for name in ("cache_type", "cache_options", "size"):
            options.pop(name, None)
        if mode == "rb":
            return self._download(path, options)
        if mode not in ("wb", "xb"):
            raise ValueError(f"invalid mode {mode!r}: an encrypted file is read, or written whole")
        if block_size is not None:
            options["block_size"] = block_size
        return self._upload(path, mode, autocommit, options)

    def _download(self, path: str, options: Info) -> FileReader:
        keyring = self._keyring
        file = self.target.open(path, "rb", cache_type="none", **options)
        try:
            info = getattr(file, "details", None) or self.target.info(path)
            if known := self._headers.get(_version(info)):
                try:
                    return _Download(self._unlock(file, info, known, keyring), file)
                except FileError:
                    pass  # The file may have changed within a tick of its clock.
            return _Download(self._unlock(file, info, b"", keyring), file)
        except BaseException:
            file.close()
            raise

    def _unlock(self, file: Any, info: Info, head: bytes, keys: _native.Keyring) -> _native.Reader:
        if info.get("size") is None:
            return _native.Reader(file, None, keys, self._context, None)
        size = file.seek(0, 2)
        ranges = Ranges(functools.partial(_read_range, file), size, head)
        reader = _native.Reader(ranges, None, keys, self._context, _MAX_REQUEST)
        if reader.seekable:
            header_size = ranges.tell()
            reader.size()
            self._remember(info, ranges.head[:header_size])
        return reader

    def _upload(self, path: str, mode: str, autocommit: bool, options: Info) -> UploadWriter:
        keyring, upload = self._keyring, None
        if not isinstance(self.target, LocalFileSystem):
            upload = start_upload(self.target, path, mode, options)
        elif self.target.auto_mkdir:
            self.makedirs(self._parent(path), exist_ok=True)
        try:
            place, replace = path if upload is None else upload.file, mode == "wb"
            writer = _native.Writer(
                place, None, keyring, self._context, self._cipher, False, replace
            )
        except BaseException:
            if upload is not None:
                upload.discard()
            raise
        return UploadWriter(writer, upload, autocommit)


def _version(info: Info) -> object:
    """What tells these contents from others at the path, or `None` if nothing does."""
    mark = next((info[field] for field in _VERSION_FIELDS if info.get(field)), None)
    return mark and (info["name"], info["size"], str(mark))


def _read_range(file: Any, start: int, end: int) -> bytes:
    file.seek(start)
    return file.read(end - start)
