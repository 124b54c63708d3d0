"""Running a study: finished runs are kept, broken ones resume, and failures are recorded."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from os import PathLike
from pathlib import Path
from typing import Any

from egg_numerals.errors import InputError
from egg_numerals.files import holding, refuse_foreign
from egg_numerals.results import RunFolder
from egg_numerals.studies.grids import Cell, read_grid
from egg_numerals.studies.outcomes import Outcome
from egg_numerals.studies.outputs import check_replaceable, write_tidy_tables
from egg_numerals.studies.plan import PlannedRun, plan_runs
from egg_numerals.studies.pool import n_workers, run_jobs
from egg_numerals.studies.slurm import Slurm
from egg_numerals.studies.study import MANIFEST, Run, Study, read_manifest, write_manifest
lazy from egg_numerals.launch.display import Display
lazy from egg_numerals.launch.run import play


def run_study(
    cells: Sequence[Cell] | Mapping[str, Any] | str | PathLike,
    path: str | Path,
    *,
    game: str | None = None,
    seeds: int | None = None,
    workers: int | None = None,
    slurm: Slurm | None = None,
    say: Callable[[str], None] = lambda _: None,
) -> Study:
    """Bring every run to its end in the folder `path`, on this machine or on Slurm.

    In place of `cells` it takes a grid, as a file or a dict, with the `game` and number of `seeds`.
    """
    path = Path(path)
    if isinstance(cells, Mapping | str | PathLike):
        cells = read_grid(cells, game, seeds)
    elif game or seeds:
        raise InputError("`game` and `seeds` are for a grid: each Cell has its own")
    check_replaceable(path)
    n_workers(workers)
    plan = plan_runs(cells, path)
    with _claiming(path):
        if slurm:
            slurm.wait_for_earlier_jobs(path / "slurm", say)
        write_manifest(_study(path, plan.runs, {}))
        # Seed by seed, so that a study that is cut short has covered every cell.
        due = sorted((r for r in plan.runs if not r.folder.is_finished), key=lambda r: r.seed)
        for note in plan.notes:
            say(f"note: {note}")
        say(f"{len(plan.runs):,} runs in {path}: {len(plan.runs) - len(due):,} finished already")
        if slurm:
            threads = max(cell.flags.get("threads", 1) for cell in cells)
            outcomes = slurm.run_jobs(train, due, path / "slurm", workers, threads, say)
        else:
            outcomes = run_jobs(train, due, workers)
        errors = {run.folder: _reason(run, end) for run, end in zip(due, outcomes, strict=True)}
        study = _study(path, plan.runs, errors)
        write_manifest(study)
        write_tidy_tables(study, path)
    return study


def train(run: PlannedRun) -> None:
    """Train or resume one run. What its callbacks print goes to its log."""
    run.log.parent.mkdir(exist_ok=True)
    try:
        log = run.log.open("a", buffering=1, encoding="utf-8")
        with log, redirect_stdout(log), redirect_stderr(log):
            place: dict = {"run_dir": run.folder.path, "random_seed": run.seed}
            play(run.cell.game, display=Display(quiet=True), **place, **run.cell.flags)
    finally:
        if run.log.exists() and not run.log.stat().st_size:
            run.log.unlink()


def _reason(run: PlannedRun, outcome: Outcome) -> str:
    if not outcome.traceback:
        return outcome.error or ""
    run.log.parent.mkdir(exist_ok=True)
    with run.log.open("a", encoding="utf-8") as log:
        log.write(outcome.traceback)
    return f"{outcome.error} (see {run.log})"


def _study(path: Path, runs: Sequence[PlannedRun], errors: Mapping[RunFolder, str]) -> Study:
    read = [Run.read(r.cell.labels, r.seed, r.folder, errors.get(r.folder, "")) for r in runs]
    return Study(path, read)


@contextmanager
def _claiming(path: Path) -> Iterator[None]:
    """Hold the folder, unless it is something else's or its study is still running."""
    if (path / MANIFEST).exists():
        read_manifest(path)
    refuse_foreign(path, ["config.json"], lambda _: (path / MANIFEST).exists())
    with holding(path):
        yield
