"""The failures that a user can mend, and how a command reports them."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """A flag, file or folder that cannot be used. The message is one line that names it."""


class RunError(RuntimeError):
    """Work that started and could not finish. The message says why, and what was kept."""


class Terminated(KeyboardInterrupt):
    """SIGTERM, which stops work as Ctrl-C does."""


@contextmanager
def exit_on_failure() -> Iterator[None]:
    """End a command with one line in place of a traceback: status 2 for bad input, else 1."""
    try:
        with _raising_on_sigterm():
            yield
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise SystemExit(141) from None
    except (InputError, RunError, OSError) as error:
        print(f"error: {error}", file=sys.stderr, flush=True)
        raise SystemExit(2 if isinstance(error, InputError) else 1) from None
    except Terminated:
        print("stopped by SIGTERM", file=sys.stderr, flush=True)
        raise SystemExit(143) from None
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr, flush=True)
        raise SystemExit(130) from None


@contextmanager
def _raising_on_sigterm() -> Iterator[None]:
    """Unless it is another's: submitit handles it, and a pool's worker must die of it."""
    is_ours = (
        signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
        and threading.current_thread() is threading.main_thread()
        and not multiprocessing.parent_process()
    )
    if is_ours:
        signal.signal(signal.SIGTERM, _terminate)
    try:
        yield
    finally:
        if is_ours:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _terminate(*_: object) -> None:
    raise Terminated
