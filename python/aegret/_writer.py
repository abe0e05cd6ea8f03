"""The file objects that encrypt, and the care that an unfinished file never passes for whole."""

import io
import opcode
import sys
import warnings
from types import FrameType, TracebackType

from . import _native
from ._types import Buffer

_EXIT_AFTER_EXCEPTION = opcode.opmap["WITH_EXCEPT_START"]


def is_leaving_failed_block() -> bool:
    """Whether this call comes from the `__exit__` of a `with` block that has raised.

    Wrappers such as `TextIOWrapper`, `closing` and fsspec's `OpenFile` only call `close` then, just
    as they do after success. The instruction that their caller is running tells the two apart.
    """
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        if frame.f_code.co_code[frame.f_lasti] == _EXIT_AFTER_EXCEPTION:
            return True
        frame = frame.f_back
    return False


class FileWriter(io.BufferedIOBase):
    """A file that is being encrypted, from `aegret.open`. It is valid only once it is closed.

    If a `with` block around it raises, or it is dropped unclosed, it is discarded. It has neither
    `name` nor `fileno`, by which a library would go around it and write plaintext.
    """

    mode = "wb"

    def __init__(self, writer: _native.Writer) -> None:
        self._writer = writer
        self._is_closed = False
        self._has_lost_wrapper = False
        # A file may be written from start to end while an exception is handled.
        self._earlier_exception = sys.exception()

    @property
    def closed(self) -> bool:
        return self._is_closed

    def writable(self) -> bool:
        return True

    def write(self, data: Buffer, /) -> int:
        return self._writer.write(data)

    def flush(self) -> None:
        """Passes on the whole chunks. The file stays invalid until it is closed."""
        self._writer.flush()

    def tell(self) -> int:
        return self._writer.tell()

    def close(self) -> None:
        """Completes the file, unless a `with` block that has raised is what closes it."""
        if self._has_lost_wrapper:
            self._has_lost_wrapper = False
        elif self._has_new_exception() and is_leaving_failed_block():
            self.discard()
        else:
            self._complete()

    def discard(self) -> None:
        """Closes without completing. A path stays as it was."""
        self._is_closed = True
        self._earlier_exception = None
        self._writer.discard()

    def _has_new_exception(self) -> bool:
        return sys.exception() not in (None, self._earlier_exception)

    def _complete(self) -> None:
        if self._is_closed:
            return
        self._is_closed = True
        self._earlier_exception = None
        try:
            self._finish()
        except BaseException:
            self.discard()
            raise

    def _finish(self) -> None:
        self._writer.finish()
        self._writer.commit()

    def __exit__(
        self,
        kind: type[BaseException] | None,
        exception: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if kind is None:
            self._complete()
        elif not self._is_closed:
            self.discard()

    def _dealloc_warn(self, wrapper: object) -> None:
        # The wrappers in `io` call this when they are dropped unclosed, and then `close`.
        self._has_lost_wrapper = True

    def __del__(self) -> None:
        if not self._is_closed:
            self.discard()
            message = "an encrypted file was never closed, so it was discarded"
            warnings.warn(message, RuntimeWarning, stacklevel=2)

    def __repr__(self) -> str:
        return f"<aegret.{type(self).__name__}>"


class TextWriter(io.TextIOWrapper):
    """A `FileWriter` for text."""

    def discard(self) -> None:
        """Closes without completing. A path stays as it was."""
        assert isinstance(self.buffer, FileWriter)
        self.buffer.discard()
