"""`report`: one HTML page for a run or a study, and its figures as PNG and PDF."""

import argparse
from pathlib import Path

from egg_numerals.cli import table_flags
from egg_numerals.cli.study import measure_names
from egg_numerals.errors import InputError
from egg_numerals.files import make_folder, refuse_foreign
from egg_numerals.languages import Language, read_languages, read_table
from egg_numerals.languages.grouping import row_ids
from egg_numerals.results import RunFolder
lazy from egg_numerals.metrics.needs import are_counts
lazy from egg_numerals.reports.figure_files import save_figures
lazy from egg_numerals.reports.page import check_replaceable
lazy from egg_numerals.reports.run_page import run_page
lazy from egg_numerals.studies.folders import read_study
lazy from egg_numerals.studies.study_page import study_page

FIGURES = "report-figures"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", type=Path, help="the folder of a run, a study, nest or nest_local")
    add("--out", type=Path, metavar="FOLDER", help="where the report goes (default: the source)")
    add(
        "--figures",
        type=measure_names,
        default=[],
        metavar="NAMES",
        help="the measures that a study's page leads with, such as test_acc,posdis",
    )
    add("--no_figures", action="store_true", help="write the page, and no PNG or PDF files")
    add = parser.add_argument_group(
        "other languages, to compare lexicon size and length"
    ).add_argument
    add("--beside", type=Path, metavar="TABLE", help="a table of counts and their messages")
    add("--group_by", metavar="COLUMN", help="the column that names each row's language")
    table_flags.add_table_flags(add)


def run(args: argparse.Namespace) -> None:
    path = (args.out or args.source) / "report.html"
    check_replaceable(path)
    if not args.no_figures:  # They are ours if the page beside them is.
        refuse_foreign(path.parent, [f"{FIGURES}/*"], lambda _: path.exists())
    beside, folder = _beside(args), RunFolder(args.source)
    if folder.is_started:
        if args.figures:
            raise InputError(f"--figures is for a study, and {args.source} is one run")
        page = run_page(folder, folder.summary() if folder.is_finished else {}, beside=beside)
    else:
        page = study_page(read_study(args.source), beside, args.figures)
    if beside and "economy" not in page.figures():
        raise InputError(f"--beside has nothing to stand beside: {args.source} holds no language")
    make_folder(path.parent)
    page.write(path)
    print(path, flush=True)
    if page.figures() and not args.no_figures:
        save_figures(page, path.with_name(FIGURES))
        print(path.with_name(FIGURES))


def _beside(args: argparse.Namespace) -> dict[str, Language]:
    given = table_flags.given(args, ("group_by", *table_flags.TABLE_OPTIONS))
    if args.beside is None:
        if given:
            raise InputError(f"--{next(iter(given))} describes the table of --beside: give one")
        return {}
    if args.group_by:
        languages = read_languages(args.beside, **given)
    else:
        languages = {args.beside.stem: (only := read_table(args.beside, **given))}
        if row_ids(only.meanings).max() + 1 < len(only):
            raise InputError(
                f"{args.beside} repeats a meaning: for several languages, give --group_by"
            )
    if not all(are_counts(language.meanings) for language in languages.values()):
        raise InputError(f"{args.beside}: the meanings must be counts (whole numbers from 0 up)")
    return languages
