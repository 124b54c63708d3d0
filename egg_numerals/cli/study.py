"""`study`: run a grid over several seeds, or summarise a folder of runs."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from egg_numerals.config.definition import GAMES
from egg_numerals.errors import InputError, RunError
from egg_numerals.files import make_folder
from egg_numerals.reports.text import say
from egg_numerals.studies.grids import DEFAULT_SEEDS, read_grid

if TYPE_CHECKING:
    from egg_numerals.studies.study import Study

_RUNNING_OPTIONS = ("game", "seeds", "workers", "slurm", "dry_run")
_MAX_LISTED_FAILURES = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", type=Path, help="a grid in nest's JSON format, or a folder to summarise")
    games = f"{', '.join(GAMES)}, or your own game's module"
    add("--game", help=f"{games} (default: the name of the grid's folder)")
    add(
        "--seeds",
        type=int,
        metavar="N",
        help=f"run seeds 0 to N-1 (default: the grid's own random_seed, or else {DEFAULT_SEEDS})",
    )
    add("--out", type=Path, metavar="FOLDER", help="default: runs/GAME-GRID, or the given folder")
    add("--workers", type=int, metavar="N", help="runs at once (default: one per core, or Slurm's)")
    add(
        "--slurm",
        nargs="*",
        metavar="NAME=VALUE",
        help="send the runs to Slurm, with sbatch options such as partition=cpu time=60 mem=4G",
    )
    add("--dry_run", action="store_true", default=None, help="check the grid and list its runs")
    add("--figures", metavar="NAMES", help="the table's columns, such as test_acc,steps")
    add(
        "--format",
        choices=("text", "markdown", "latex"),
        default="text",
        help="of the printed table (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> None:
    if args.source.is_dir():
        _summarise_folder(args)
    else:
        _run_grid(args)


def _summarise_folder(args: argparse.Namespace) -> None:
    from egg_numerals.studies.folders import read_study
    from egg_numerals.studies.summary import check_replaceable

    if given := [name for name in _RUNNING_OPTIONS if getattr(args, name) is not None]:
        raise InputError(f"--{given[0]} needs a grid, and {args.source} is a folder")
    folder = args.out or args.source
    check_replaceable(folder)
    _summarise(read_study(args.source), folder, args)


def _run_grid(args: argparse.Namespace) -> None:
    from egg_numerals.studies.plan import plan_runs
    from egg_numerals.studies.runner import run_study
    from egg_numerals.studies.slurm import Slurm
    from egg_numerals.studies.summary import check_replaceable

    cells = read_grid(args.source, args.game, args.seeds)
    folder = args.out or Path("runs") / f"{cells[0].game}-{args.source.stem}"
    check_replaceable(folder)
    if args.dry_run:
        for planned in plan_runs(cells, folder).runs:
            print("finished" if planned.folder.is_finished else "to run  ", planned.folder.path)
        return
    slurm = None if args.slurm is None else Slurm.parse(args.slurm)
    _summarise(run_study(cells, folder, workers=args.workers, slurm=slurm, say=say), folder, args)


def _summarise(study: "Study", folder: Path, args: argparse.Namespace) -> None:
    from egg_numerals.studies.summary import mean_table, write_results

    make_folder(folder)
    write_results(study, folder / "results.csv")
    table = mean_table(study, args.figures.replace(",", " ").split() if args.figures else ())
    table.save(folder / "table")
    print(getattr(table, args.format)(), end="", flush=True)
    say(f"wrote results.csv, table.md and table.tex in {folder}")
    for failed in study.failed[:_MAX_LISTED_FAILURES]:
        say(f"{failed.name}: {failed.error}")
    if study.failed:
        raise RunError(
            f"{len(study.failed)} of {len(study.runs)} runs have no result: results.csv says why"
        )
