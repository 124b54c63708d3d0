"""From cells to runs: every setting checked, and a folder that a later study finds again."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from egg_numerals.config.calls import read_calls
from egg_numerals.config.definition import definition_of, find_game
from egg_numerals.config.flags import checked, digest_of
from egg_numerals.config.options import Options
from egg_numerals.errors import InputError
from egg_numerals.launch import sources
from egg_numerals.results import RunFolder
from egg_numerals.studies.earlier_runs import EarlierRuns, resolve_for_any_seed
from egg_numerals.studies.grids import Cell
from egg_numerals.studies.study import describe

_MAX_NAME = 80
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
    """`runs` go cell by cell. `notes` are for the user, such as on flags with no effect."""

    runs: list[PlannedRun]
    notes: list[str]


def plan_runs(cells: Sequence[Cell], path: Path) -> Plan:
    """Refuse any cell that cannot run. Nothing is written."""
    earlier = EarlierRuns(path / "runs", {find_game(cell.game) for cell in cells})
    runs, idle = [], []
    by_digest: dict[str, Cell] = {}
    for cell in cells:
        options = _resolved(cell)
        digest = digest_of(options)
        if (twin := by_digest.setdefault(digest, cell)) is not cell:
            raise InputError(f"{_called(twin)} and {_called(cell)} are the same run: drop one")
        idle.append(set(definition_of(options).idle_flags(cell.flags)))
        for seed in cell.seeds:
            found = earlier.find(options, cell.flags, seed)
            name = found or f"{_readable(cell, options)}-{digest}-seed{seed}"
            folder = RunFolder(path / "runs" / name)
            runs.append(PlannedRun(cell, seed, folder, path / "logs" / f"{name}.log"))
    if not runs:
        raise InputError("a study needs at least one cell and one seed")
    if len({tuple(cell.labels.items()) for cell in cells}) < len(cells):
        raise InputError("two cells have the same labels, so a table could not tell them apart")
    return Plan(runs, sorted(set.intersection(*idle)) + earlier.check_unmixed())


def _resolved(cell: Cell) -> Options:
    for name in _REFUSED.keys() & cell.flags.keys():
        raise InputError(f"--{name} cannot be set here: {_REFUSED[name]}")
    try:
        for seed in cell.seeds:
            checked({"random_seed": seed})
        if len(set(cell.seeds)) < len(cell.seeds):
            raise InputError("a seed is listed twice")
        for name in (*sources.STARTING_FLAGS, "control_of"):
            if (source := cell.flags.get(name)) and not Path(source).exists():
                raise InputError(f"--{name} {source}: there is no such file or folder")
        options = resolve_for_any_seed(find_game(cell.game), cell.flags)
        for flag, value in sources.code_in(cell.flags).items():
            read_calls(flag, value)  # Imports them. Only a run can judge their arguments.
    except InputError as error:
        raise InputError(f"{_called(cell)}: {error}") from None
    return options


def _readable(cell: Cell, options: Options) -> str:
    words = describe(cell.labels).replace(", ", ",") or options.game
    return re.sub(r"[^A-Za-z0-9=,.-]+", "_", words)[:_MAX_NAME]


def _called(cell: Cell) -> str:
    return f"the cell {describe(cell.labels)}" if cell.labels else "the grid"
