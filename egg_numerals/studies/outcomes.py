"""What became of each job, and the progress bar that waits for them all."""

import sys
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass

from rich import progress
from rich.console import Console


@dataclass(frozen=True)
class Outcome[Value]:
    """A job's `value`, or why there is none. Only an unexpected `error` has a `traceback`."""

    value: Value | None = None
    error: str | None = None
    traceback: str = ""

    @property
    def has_failed(self) -> bool:
        return self.error is not None


# Each job's index and outcome, as it ends. Closing it stops the jobs that remain.
Finishing = Generator[tuple[int, Outcome]]


def collect(finishing: Finishing, n_jobs: int, description: str) -> list[Outcome]:
    """Wait for every job, and return the outcomes in the order of the jobs."""
    outcomes: dict[int, Outcome] = {}
    n_failed = 0
    with closing(finishing), _bar() as bar:
        task = bar.add_task(description, total=n_jobs, failures="")
        for index, outcome in finishing:
            outcomes[index] = outcome
            n_failed += outcome.has_failed
            bar.update(task, advance=1, failures=f"{n_failed} failed" if n_failed else "")
    return [outcomes[index] for index in range(n_jobs)]


def _bar() -> progress.Progress:
    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(bar_width=30),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
        progress.TextColumn("{task.fields[failures]}", style="red"),
        console=Console(file=sys.stderr, quiet=not sys.stderr.isatty()),
        disable=not sys.stderr.isatty(),
        refresh_per_second=2,
        speed_estimate_period=24 * 3600,  # A run may well outlast the default of 30 seconds.
        transient=True,
        redirect_stdout=False,
    )
