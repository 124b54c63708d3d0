"""The failures that a user can mend, and how a command reports them."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """A flag, file or folder that cannot be used. The message is one line that names it."""


class RunError(RuntimeError):
    """Work that started and could not finish. The message says why, and what was kept."""


@contextmanager
def exit_on_failure() -> Iterator[None]:
    """End a command with one line in place of a traceback: status 2 for bad input, else 1."""
    try:
        yield
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise SystemExit(141) from None
    except (InputError, RunError, OSError) as error:
        print(f"error: {error}", file=sys.stderr, flush=True)
        raise SystemExit(2 if isinstance(error, InputError) else 1) from None
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr, flush=True)
        raise SystemExit(130) from None
