"""The `aegret` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Runs the command on `sys.argv`, and returns its exit status."""
    # Python's handler would only take note until the command returns.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_command(["aegret", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
