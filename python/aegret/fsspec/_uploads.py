"""Writing to another file system so that a failure leaves no object, and spares the old one."""

import contextlib
import io
import os
import secrets
import warnings
from collections.abc import Callable
from typing import Any

from fsspec import AbstractFileSystem

from .. import _native
from .._types import Buffer
from .._writer import FileWriter, is_leaving_failed_block


def _implements(target: Any, method: str) -> bool:
    # Wrappers and asynchronous file systems have methods that their classes do not.
    function = getattr(getattr(target, method), "__func__", None)
    return function is not getattr(AbstractFileSystem, method)


class Upload:
    """A file under a name of its own, which `commit` moves to its place.

    `autocommit=False` cannot serve: many file systems ignore it.
    """

    def __init__(self, target: Any, path: str, mode: str, options: dict[str, Any]) -> None:
        self._target, self._path, self._mode = target, path, mode
        self._check_vacant()
        folder, separator, _ = path.rpartition("/")
        can_move = _implements(target, "mv") or _implements(target, "cp_file")
        self._name = f"{folder}{separator}.aegret-{secrets.token_hex(8)}" if can_move else path
        self.file = target.open(self._name, "wb", **options)

    def _check_vacant(self) -> None:
        if self._mode == "xb" and self._target.exists(self._path):
            raise FileExistsError(self._path)

    def finish(self) -> None:
        self.file.close()

    def commit(self) -> None:
        if self._name == self._path:
            return
        self._check_vacant()
        if _implements(self._target, "mv"):
            self._target.mv(self._name, self._path)
        else:
            # The inherited `mv` would take brackets and stars in a name for a pattern.
            self._target.cp_file(self._name, self._path)
            self._target.rm_file(self._name)

    def discard(self) -> None:
        # The failure that led here is the one to report.
        with contextlib.suppress(Exception):
            self.file.close()
        with contextlib.suppress(Exception):
            self._target.rm_file(self._name)


class S3Upload:
    """An object that appears only when it is closed, so that it needs no move."""

    def __init__(self, target: Any, path: str, mode: str, options: dict[str, Any]) -> None:
        self.file = target.open(path, mode, autocommit=True, **options)

    def finish(self) -> None:
        pass

    def commit(self) -> None:
        self.file.close()

    def discard(self) -> None:
        # Otherwise it uploads what it has when it is collected.
        self.file.closed = True
        with contextlib.suppress(Exception):
            self.file.discard()


def start_upload(target: Any, path: str, mode: str, options: dict[str, Any]) -> Upload | S3Upload:
    is_s3 = type(target).__module__.partition(".")[0] == "s3fs"
    return (S3Upload if is_s3 else Upload)(target, path, mode, options)


class _Beneath(io.RawIOBase):
    """What a compressor writes to. Closing it completes nothing."""

    def __init__(self, writer: _native.Writer) -> None:
        self._writer = writer

    def writable(self) -> bool:
        return True

    def write(self, data: Buffer, /) -> int:
        return self._writer.write(data)

    def tell(self) -> int:
        return self._writer.tell()


class UploadWriter(FileWriter):
    """A writer that takes part in transactions. Without an upload, it writes to a local path."""

    def __init__(
        self, writer: _native.Writer, upload: Upload | S3Upload | None, autocommit: bool
    ) -> None:
        super().__init__(writer)
        self._upload = upload
        self._autocommit = autocommit
        self._is_settled = False
        self._process = os.getpid()
        self._compressor: Any = None

    def compress_with(self, compress: Callable[..., Any]) -> None:
        """As a wrapper, a compressor would never close this file, and so never complete it."""
        self._compressor = compress(_Beneath(self._writer), mode="w")

    def write(self, data: Buffer, /) -> int:
        if self._compressor is None:
            return super().write(data)
        self._compressor.write(data)
        return memoryview(data).nbytes

    def flush(self) -> None:
        # `OpenFile` flushes before it closes, and a second failure would keep it from closing.
        if not (self._has_new_exception() and is_leaving_failed_block()):
            super().flush()

    def close(self) -> None:
        # pandas closes in a `finally`, where its callers cannot call `discard`.
        if not self.closed and self._has_new_exception() and not is_leaving_failed_block():
            self.discard()
            message = "an encrypted file was closed because of an exception, so it was discarded"
            warnings.warn(message, RuntimeWarning, stacklevel=2)
        super().close()

    def _finish(self) -> None:
        if self._compressor is not None:
            self._compressor.close()
        self._writer.finish()
        if self._upload is not None:
            self._upload.finish()
        if self._autocommit:
            self.commit()

    def commit(self) -> None:
        """Puts the file in its place, as a transaction does at its end."""
        self._complete()
        if not self._is_settled:
            self._writer.commit()
            if self._upload is not None:
                self._upload.commit()
            self._is_settled = True

    def discard(self) -> None:
        if self._compressor is not None:
            with contextlib.suppress(Exception):
                self._compressor.close()
        super().discard()
        if not self._is_settled and self._upload is not None and os.getpid() == self._process:
            self._upload.discard()
        self._is_settled = True
