"""Jobs on reused worker processes. A job that fails, or kills its worker, fails alone."""

import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from egg_numerals.errors import InputError, RunError
from egg_numerals.studies.outcomes import Finishing, Outcome, collect

Job = TypeVar("Job")
Value = TypeVar("Value")

_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


def run_jobs(
    work: Callable[[Job], Value],
    jobs: Sequence[Job],
    workers: int | None = None,
    description: str = "runs",
) -> list[Outcome[Value]]:
    """Return the outcome of `work(job)` for each job, in order, with a progress bar in a terminal.

    There is a worker per core unless `workers` says otherwise. A single worker is this process;
    for more, `work` must be importable, and jobs and their values picklable.
    """
    workers = n_workers(workers)
    finishing = _here(work, jobs) if workers == 1 else _on_workers(work, jobs, workers)
    return collect(finishing, len(jobs), description)


def n_workers(asked: int | None) -> int:
    """Default to the cores that this process may use, which a cluster may have limited."""
    if asked is not None and asked < 1:
        raise InputError(f"--workers {asked}: must be at least 1")
    if asked:
        return asked
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def attempt(work: Callable[[Job], Value], job: Job) -> Outcome[Value]:
    """Do one job, and turn its exception into an outcome. SystemExit and Ctrl-C pass."""
    try:
        return Outcome(work(job))
    except (InputError, RunError, OSError) as error:
        return Outcome(error=str(error))
    except Exception as error:
        return Outcome(error=f"{type(error).__name__}: {error}", traceback=traceback.format_exc())


def _here(work: Callable, jobs: Sequence) -> Finishing:
    for index, job in enumerate(jobs):
        yield index, attempt(work, job)


def _on_workers(work: Callable, jobs: Sequence, most: int) -> Finishing:
    waiting = deque(enumerate(jobs))
    workers = [_Worker() for _ in jobs[:most]]
    busy: dict[Any, tuple[int, _Worker]] = {}
    try:
        idle = list(workers)
        while waiting or busy:
            while waiting and idle:
                worker, (index, job) = idle.pop(), waiting.popleft()
                busy[worker.give(work, job)] = index, worker
            for connection in wait(list(busy)):
                index, worker = busy.pop(connection)
                idle.append(worker)
                yield index, worker.outcome()
    finally:
        for worker in workers:
            worker.stop()


class _Worker:
    """A process that starts with its first job, and again after it has died."""

    _connection: Any
    _process: Any = None

    def give(self, work: Callable, job: Any) -> Connection:
        """Hand over a job, and return the connection that its outcome will come through."""
        if not (self._process and self._process.is_alive()):
            # A forked process would inherit locked locks and an unusable CUDA.
            context = multiprocessing.get_context("spawn")
            self._connection, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(theirs,))
            process.start()
            self._process = process
            theirs.close()
        with suppress(ConnectionError):  # `outcome` reports the death.
            self._connection.send((work, job))
        return self._connection

    def outcome(self) -> Outcome:
        try:
            return self._connection.recv()
        except (EOFError, OSError):
            self._process.join()
            return Outcome(error=_cause_of_death(self._process.exitcode))

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()


def _cause_of_death(exit_code: int) -> str:
    if exit_code >= 0:
        return f"its worker exited with status {exit_code}"
    hint = ", as happens when memory runs out" if -exit_code == signal.SIGKILL else ""
    return f"its worker was killed by signal {-exit_code}{hint}"


def _serve(connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C for all.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    for name in _THREAD_LIMITS:  # Before the first job imports numpy.
        os.environ.setdefault(name, "1")
    with suppress(EOFError, ConnectionError):
        while True:
            outcome = attempt(*connection.recv())
            sys.stdout.flush()  # A worker ends by being killed.
            connection.send(outcome)


def _end_with_parent() -> None:
    parent: Any = multiprocessing.parent_process()
    parent.join()
    os._exit(1)
