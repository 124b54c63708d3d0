"""From cells to runs: every setting checked, and a folder that a later study finds again."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from egg_numerals.errors import InputError
from egg_numerals.results import RunFolder
from egg_numerals.studies.grids import Cell
from egg_numerals.studies.study import describe
from egg_numerals.training.defaults import resolve
from egg_numerals.training.flags import checked, digest_of, idle_flags
from egg_numerals.training.options import Options

_MAX_NAME = 80
# Stands for every seed. Not 0, or a split that follows the seed would pass for --split_seed 0.
_ANY_SEED = 2**32 - 1
_REFUSED = {
    "run_dir": "a study chooses each run's folder: name the study's own with --out",
    "checkpoint_dir": "the runs would overwrite each other's files: leave it out, and "
    "--checkpoint_freq saves into each run's folder",
    "random_seed": "a cell's seeds belong in its `seeds`",
}


@dataclass(frozen=True)
class PlannedRun:
    cell: Cell
    seed: int
    folder: RunFolder
    log: Path


@dataclass(frozen=True)
class Plan:
    """`runs` go cell by cell. `notes` name the flags that have no effect in any cell."""

    runs: list[PlannedRun]
    notes: list[str]


def plan_runs(cells: Sequence[Cell], path: Path) -> Plan:
    """Refuse any cell that cannot run. Nothing is written."""
    existing = {tuple(run.name.split("-")[-2:]): run.name for run in path.glob("runs/*-seed*")}
    runs, idle = [], []
    by_digest: dict[str, Cell] = {}
    for cell in cells:
        options = _resolved(cell)
        digest = digest_of(options)
        if (twin := by_digest.setdefault(digest, cell)) is not cell:
            raise InputError(f"{_called(twin)} and {_called(cell)} are the same run: drop one")
        idle.append(set(idle_flags(options, cell.flags)))
        for seed in cell.seeds:
            # Only the digest and the seed identify a run, since a new axis changes the labels.
            ending = digest, f"seed{seed}"
            name = existing.get(ending, "-".join([_readable(cell), *ending]))
            folder = RunFolder(path / "runs" / name)
            runs.append(PlannedRun(cell, seed, folder, path / "logs" / f"{name}.log"))
    if not runs:
        raise InputError("a study needs at least one cell and one seed")
    if len({tuple(cell.labels.items()) for cell in cells}) < len(cells):
        raise InputError("two cells have the same labels, so a table could not tell them apart")
    return Plan(runs, sorted(set.intersection(*idle)))


def _resolved(cell: Cell) -> Options:
    for name in _REFUSED.keys() & cell.flags.keys():
        raise InputError(f"--{name} cannot be set here: {_REFUSED[name]}")
    try:
        for seed in cell.seeds:
            checked({"random_seed": seed})
        if len(set(cell.seeds)) < len(cell.seeds):
            raise InputError("a seed is listed twice")
        options = resolve(cell.game, {**cell.flags, "random_seed": _ANY_SEED})
        for name in ("load_from_checkpoint", "control_of"):
            if (source := getattr(options, name)) and not Path(source).exists():
                raise InputError(f"--{name} {source}: there is no such file or folder")
        for call in options.callback:
            _check_callback(call)
    except InputError as error:
        raise InputError(f"{_called(cell)}: {error}") from None
    return options


def _check_callback(call: str) -> None:
    """Parse and import it, which needs torch. Only a run can judge its arguments."""
    from egg_numerals.launch.callback_calls import callback_factories

    callback_factories(call, dict.fromkeys(re.findall(r"\w+", call), lambda *_: None))


def _readable(cell: Cell) -> str:
    words = describe(cell.labels).replace(", ", ",") or cell.game
    return re.sub(r"[^A-Za-z0-9=,.-]+", "_", words)[:_MAX_NAME]


def _called(cell: Cell) -> str:
    return f"the cell {describe(cell.labels)}" if cell.labels else "the grid"
