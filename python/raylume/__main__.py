"""The `raylume` command."""

import signal
import sys

from . import _native


def main() -> int | None:
    """Run the command line, and return its exit status."""
    # The command answers Ctrl-C itself.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Without -P, a job would import whatever is called `raylume` in its working folder.
    return _native.main(sys.argv, [sys.executable, "-P", "-m", "raylume"])


if __name__ == "__main__":
    sys.exit(main())
