"""Jobs on reused worker processes. A job that fails, or kills its worker, fails alone."""

import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import as_completed
from pickle import PicklingError
from typing import Any

lazy from pebble import ProcessExpired, ProcessPool

from egg_numerals.errors import InputError, RunError
from egg_numerals.studies.outcomes import Finishing, Outcome, collect
from egg_numerals.training import WORKER_NUMBER

_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


def run_jobs[Job, Value](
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
    return asked or os.process_cpu_count() or 1


def attempt[Job, Value](work: Callable[[Job], Value], job: Job) -> Outcome[Value]:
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
    if not jobs:
        return
    # A forked process would inherit locked locks and an unusable CUDA.
    context: Any = multiprocessing.get_context("spawn")
    # Unlike Python's pool, this one survives a dead worker.
    start: Any = {"initializer": _start_worker, "initargs": [context.Value("i")]}
    pool = ProcessPool(min(most, len(jobs)), context=context, **start)
    try:
        futures: dict[Any, int] = {
            pool.schedule(_do, [work, job]): index for index, job in enumerate(jobs)
        }
        for future in as_completed(futures):
            try:
                outcome = future.result()
            except ProcessExpired as death:
                outcome = Outcome(error=_cause_of_death(death.exitcode))
            except SystemExit as stop:
                outcome = Outcome(error=f"its worker exited with status {stop.code}")
            except (PicklingError, AttributeError, TypeError) as error:
                outcome = Outcome(error=f"no worker can be sent it ({error}): use one worker")
            yield futures[future], outcome
    finally:
        pool.stop()
        pool.join()


def _cause_of_death(exit_code: int) -> str:
    if exit_code >= 0:
        return f"its worker exited with status {exit_code}"
    hint = ", as happens when memory runs out" if -exit_code == signal.SIGKILL else ""
    return f"its worker was killed by signal {-exit_code}{hint}"


def _start_worker(n_started: Any) -> None:
    with n_started.get_lock():
        os.environ[WORKER_NUMBER] = str(n_started.value)
        n_started.value += 1
    threading.Thread(target=_end_with_parent, daemon=True).start()
    for name in _THREAD_LIMITS:  # Before the first job imports numpy.
        os.environ.setdefault(name, "1")


def _do(work: Callable, job: Any) -> Outcome:
    outcome = attempt(work, job)
    sys.stdout.flush()  # A worker ends by being killed.
    return outcome


def _end_with_parent() -> None:
    parent: Any = multiprocessing.parent_process()
    parent.join()
    os._exit(1)
