"""`reproduce`: run the thesis's experiments, and judge its claims."""

import argparse
from contextlib import nullcontext
from pathlib import Path

from egg_numerals.config.presets import PRESETS
from egg_numerals.errors import InputError
from egg_numerals.reports.text import say
lazy from egg_numerals.reproduction.archive import Archive
lazy from egg_numerals.reproduction.exhibits import EXHIBITS
lazy from egg_numerals.reproduction.report import write_report
lazy from egg_numerals.reproduction.running import Lab

FULL, QUICK = Path("runs/thesis"), Path("runs/reproduce-quick")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "items",
        nargs="*",
        metavar="ITEM",
        help="table_4_1 to table_4_7, figure_4_1 to figure_4_8, or lessons (default: all)",
    )
    add("--preset", choices=PRESETS, help="run under this preset only (default: both)")
    add(
        "--only_seeds",
        type=int,
        nargs="+",
        default=[],
        metavar="SEED",
        help="run only these of the planned seeds, which count from 100, and add them to the rest",
    )
    add("--quick", action="store_true", help="a trial of some minutes, which proves nothing")
    add("--out", type=Path, metavar="FOLDER", help=f"resumes (default: {FULL}, or {QUICK})")
    add("--workers", type=int, metavar="N", help="runs at once (default: one per core)")
    add("--no_cuda", action="store_true", help="keep every run on the CPU")
    add("--report_only", action="store_true", help="redraw the report from the stored results")


def run(args: argparse.Namespace) -> None:
    if unknown := [name for name in args.items if name not in EXHIBITS]:
        raise InputError(
            f"there is no item {unknown[0]!r}: choose from {', '.join(sorted(EXHIBITS))}"
        )
    if args.report_only and (args.items or args.preset or args.only_seeds):
        raise InputError("--report_only redraws every item, and takes no names, preset or seeds")
    needed = [each for name in args.items or EXHIBITS for each in EXHIBITS[name].experiments]
    presets = [args.preset] if args.preset else list(PRESETS)
    planned = {seed for own in needed for name in presets for seed in own.plan(name, args.quick)[1]}
    if unplanned := [seed for seed in args.only_seeds if seed not in planned]:
        span = f"the seeds {min(planned)} to {max(planned)}" if planned else "no seeds"
        raise InputError(f"--only_seeds {unplanned[0]}: these items have {span}")
    archive = Archive(args.out or (QUICK if args.quick else FULL), args.quick)
    if args.quick and archive.folder.resolve().is_relative_to(FULL.resolve()):
        raise InputError(f"--quick never writes into {FULL}: choose another folder with --out")
    archive.check(must_hold_some=args.report_only)

    with nullcontext() if args.report_only else archive.claimed():
        if not args.report_only:
            words = ["python -m egg_numerals reproduce", *args.items, *["--quick"] * args.quick]
            words += ["--preset", args.preset] if args.preset else []
            lab = Lab(archive, " ".join(words), args.workers, say, args.no_cuda)
            lab.run(needed, presets, args.only_seeds)
        verdicts = write_report(archive)
    for number, claim, *own in verdicts.rows:
        columns = (f"{name}: {word}" for name, word in zip(verdicts.header[2:], own, strict=True))
        print(f"{number:<3}{claim}\n   {'; '.join(columns)}")
    print(verdicts.caption, flush=True)
    say(f"wrote {archive.folder / 'report.html'}, with tables/ and figures/ beside it")
