"""`study`: run a grid over several seeds, or summarise a folder of runs."""

import argparse
from dataclasses import replace
from pathlib import Path

from egg_numerals.config.definition import GAMES
from egg_numerals.errors import InputError, RunError
from egg_numerals.files import make_folder
from egg_numerals.reports.text import say
from egg_numerals.reports.words import MEASURES
from egg_numerals.studies.grids import DEFAULT_SEEDS, read_grid
lazy from egg_numerals.studies import outputs
lazy from egg_numerals.studies.comparison import compare, comparison_table
lazy from egg_numerals.studies.folders import read_study
lazy from egg_numerals.studies.plan import plan_runs
lazy from egg_numerals.studies.runner import run_study
lazy from egg_numerals.studies.slurm import Slurm
lazy from egg_numerals.studies.study import Study
lazy from egg_numerals.studies.summary import chosen_measures, mean_table

_RUNNING_OPTIONS = ("game", "seeds", "workers", "slurm", "no_cuda", "dry_run")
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
    add("--no_cuda", action="store_true", default=None, help="keep every run on the CPU")
    add("--dry_run", action="store_true", default=None, help="check the grid and list its runs")
    add(
        "--figures",
        type=measure_names,
        default=[],
        metavar="NAMES",
        help="the measures to tabulate, compare and draw, such as test_acc,posdis",
    )
    add(
        "--compare",
        type=measure_names,
        action="extend",
        default=[],
        metavar="AXIS",
        help="test the differences between the values of this flag of the grid",
    )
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


def measure_names(text: str) -> list[str]:
    """Commas or spaces part the names, though one of ours may hold a space."""
    parts = (part.strip() for part in text.split(","))
    return [name for part in parts for name in ([part] if part in MEASURES else part.split())]


def _summarise_folder(args: argparse.Namespace) -> None:
    if given := [name for name in _RUNNING_OPTIONS if getattr(args, name) is not None]:
        raise InputError(f"--{given[0]} needs a grid, and {args.source} is a folder")
    folder = args.out or args.source
    outputs.check_replaceable(folder)
    study = read_study(args.source)
    make_folder(folder)
    outputs.write_tidy_tables(study, folder)
    _summarise(study, folder, args)


def _run_grid(args: argparse.Namespace) -> None:
    cells = read_grid(args.source, args.game, args.seeds)
    if args.no_cuda:
        cells = [replace(cell, flags={**cell.flags, "no_cuda": True}) for cell in cells]
    folder = args.out or Path("runs") / f"{cells[0].game}-{args.source.stem}"
    outputs.check_replaceable(folder)
    outputs.check_names(cells, args.figures, args.compare)
    if args.dry_run:
        for planned in plan_runs(cells, folder).runs:
            print("finished" if planned.folder.is_finished else "to run  ", planned.folder.path)
        return
    slurm = None if args.slurm is None else Slurm.parse(args.slurm)
    _summarise(run_study(cells, folder, workers=args.workers, slurm=slurm, say=say), folder, args)


def _summarise(study: Study, folder: Path, args: argparse.Namespace) -> None:
    measures, in_words = chosen_measures(study, args.figures), args.format == "latex"
    contrasts = compare(study, args.compare, measures) if args.compare else []
    outputs.write_means(study, folder, measures)
    tables, written = (
        [mean_table(study, measures, in_words)],
        ["results.csv", "curves.csv", "table.*"],
    )
    if contrasts:
        outputs.write_comparison(contrasts, folder)
        tables.append(comparison_table(contrasts, in_words))
        written.append("comparison.*")
    print("\n".join(getattr(table, args.format)() for table in tables), end="", flush=True)
    if outputs.write_figures(study, folder, measures, args.compare or study.axes):
        written.append(f"{outputs.FIGURES}/")
    say(f"wrote {', '.join(written)} in {folder}")
    for failed in study.failed[:_MAX_LISTED_FAILURES]:
        say(f"{failed.name}: {failed.error}")
    if study.failed:
        raise RunError(
            f"{len(study.failed)} of {len(study.runs)} runs have no result: results.csv says why"
        )
