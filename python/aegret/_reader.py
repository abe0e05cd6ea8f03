"""The file object that decrypts."""

import io
import operator
import os

from . import _native
from ._types import Buffer


def _limit(size: int | None) -> int | None:
    return None if size is None or size < 0 else size


class FileReader(io.BufferedIOBase):
    """The plaintext of an encrypted file, from `aegret.open`. All that it gives has verified.

    The data is known to be whole once a read has reached the end, or after a seek. It has neither
    `name` nor `fileno`, by which a library would go around it to the ciphertext.
    """

    mode = "rb"

    def __init__(self, reader: _native.Reader) -> None:
        self._reader = reader

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._reader.seekable

    @property
    def size(self) -> int | None:
        """The verified size of the plaintext, or `None` if the file cannot seek."""
        return self._reader.size() if self.seekable() else None

    def read(self, size: int | None = -1, /) -> bytes:
        return self._reader.read(_limit(size))

    def read1(self, size: int | None = -1, /) -> bytes:
        limit = _limit(size)
        return self._reader.peek(io.DEFAULT_BUFFER_SIZE if limit is None else limit)

    def readinto(self, buffer: Buffer, /) -> int:
        return self._reader.readinto(buffer)

    def readline(self, size: int | None = -1, /) -> bytes:
        return self._reader.readline(_limit(size))

    def peek(self, size: int = 0, /) -> bytes:
        """Returns some of what comes next, and stays where it is."""
        return self._reader.peek(None)

    def tell(self) -> int:
        return self._reader.tell()

    def seek(self, offset: int, whence: int = os.SEEK_SET, /) -> int:
        target = operator.index(offset)
        if whence == os.SEEK_CUR:
            target += self.tell()
        elif whence == os.SEEK_END:
            target += self._reader.size()
        elif whence != os.SEEK_SET:
            raise ValueError(f"whence is 0, 1 or 2, not {whence}")
        if target < 0:
            # As for a file on disk. zipfile counts on it.
            raise OSError("the position would be before the start of the file")
        return self._reader.seek(target)

    def close(self) -> None:
        self._reader.close()
        super().close()

    def __repr__(self) -> str:
        return f"<aegret.{type(self).__name__}>"
