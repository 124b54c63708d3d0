"""`analyze`: measure the language in a run folder, a table or a saved Interaction."""

import argparse
import json
import re
import zipfile
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import Any

from egg_numerals.cli.analyze_groups import comparison
from egg_numerals.cli.analyze_sections import SECTIONS, merged
from egg_numerals.cli.table_flags import TABLE_ONLY, add_table_flags, given, names
from egg_numerals.errors import InputError
from egg_numerals.languages import Language, from_interaction, read_languages, read_table
from egg_numerals.languages.formats import WORKBOOK_SUFFIXES
from egg_numerals.languages.formats.contents import check_unpacked_size
from egg_numerals.meanings import PRIORS
from egg_numerals.metrics.concepts import PROCEDURES
from egg_numerals.metrics.correlation import CORRELATIONS
from egg_numerals.metrics.distances import MEANING_DISTANCES, MESSAGE_DISTANCES
from egg_numerals.metrics.numerals import DEFAULT_PRIOR
from egg_numerals.metrics.segmentation import THRESHOLD
from egg_numerals.metrics.significance import MAX_TESTED, PERMUTATIONS, check_test_size
from egg_numerals.reports.frontier import Frontiers
from egg_numerals.reports.text import say
from egg_numerals.results import RunFolder, unused_name
lazy from egg_numerals.engine.saved import load_interaction
lazy from egg_numerals.reports.figure_files import save_panels
lazy from egg_numerals.studies.folders import read_study

_MAX_INTERACTION_BYTES = 4 * 10**9

_SEED = re.compile(r",? seed[ =]\d+$")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        nargs="+",
        type=Path,
        metavar="SOURCE",
        help="a run folder, a study, a table (CSV, JSON, .xlsx), an .npz file, or an Interaction",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object, not a table")
    parser.add_argument(
        "--frontier",
        type=Path,
        metavar="NAME",
        help="plot communicative cost against the least possible, in NAME.pdf and NAME.png",
    )
    _add_source_arguments(parser)
    _add_metric_arguments(parser)


def run(args: argparse.Namespace) -> None:
    check_test_size(args.permutations or 1, MAX_TESTED)
    languages = _read_sources(args)
    if args.frontier:
        _plot_frontier(languages, args)
    is_one = list(languages) == [str(args.sources[0])] and args.group_by is None
    (_describe if is_one else _compare)(languages, args)


def _read_sources(args: argparse.Namespace) -> dict[str, Language]:
    if args.group_by is not None:
        if len(args.sources) > 1:
            raise InputError(f"--group_by parts one table, and {len(args.sources)} were given")
        return _read_groups(args.sources[0], args)
    paths: dict[str, Path] = {}
    for source in args.sources:
        is_study = source.is_dir() and not RunFolder(source).is_started
        paths |= _runs_of(source, len(args.sources) > 1) if is_study else {str(source): source}
    return {name: read_language(path, args) for name, path in paths.items()}


def _runs_of(source: Path, is_one_of_several: bool) -> dict[str, Path]:
    paths: dict[str, Path] = {}
    for run in read_study(source).runs:
        name = f"{source}: " * is_one_of_several + run.name
        if not run.error and run.folder and run.folder.language_path().exists():
            paths[unused_name(name, paths)] = run.folder.path
        else:
            say(f"note: {name} is left out: {run.error or 'it has no language'}")
    if not paths:
        raise InputError(f"no run in {source} has a language")
    return paths


def _describe(languages: dict[str, Language], args: argparse.Namespace) -> None:
    (language,) = languages.values()
    sections = [section(language, args) for section in SECTIONS]
    if args.json:
        _print_json(merged(sections))
    else:
        print("\n\n".join("\n".join(section.lines) for section in sections if section.lines))


def _plot_frontier(languages: dict[str, Language], args: argparse.Namespace) -> None:
    frontiers, path = Frontiers(args.prior), args.frontier
    if not path.name or path.suffix not in ("", ".pdf", ".png"):
        raise InputError(f"--frontier {path}: give a name, which gets .pdf and .png")
    for name, language in languages.items():
        try:
            frontiers.add(_SEED.sub("", name), language)  # A cell's seeds share a colour.
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    save_panels(frontiers.charts(), path.with_suffix(""))


def _compare(languages: dict[str, Language], args: argparse.Namespace) -> None:
    if args.json:
        reports = {name: _report(language, args) for name, language in languages.items()}
        _print_json({"group_by": args.group_by or "source", "languages": reports})
    else:
        print("\n".join(comparison(languages, args)))


def _report(language: Language, args: argparse.Namespace) -> dict[str, Any]:
    return merged(section(language, args) for section in SECTIONS)


def _print_json(report: dict[str, Any]) -> None:
    print(json.dumps(report, allow_nan=False))


def read_language(path: Path, args: argparse.Namespace) -> Language:
    """Read the source in whichever form it has."""
    if path.is_dir():
        table = RunFolder(path).existing_language_path()
        language = RunFolder(path).whole(read_table(table, **_table_options(table, args)), table)
        if (size := RunFolder(path).config()["options"].get("population", 1)) > 1:
            note = f"This is the first of {size} senders. The others are in the run's senders/."
            language = replace(language, notes=(*language.notes, note))
        return language
    if path.is_file() and _is_saved_by_torch(path):
        return _read_interaction(path, args)
    return read_table(path, **_table_options(path, args))


def _read_groups(source: Path, args: argparse.Namespace) -> dict[str, Language]:
    path = RunFolder(source).existing_language_path() if source.is_dir() else source
    if path.is_file() and _is_saved_by_torch(path):
        raise InputError(f"--group_by does not apply: {path} is not a table")
    return read_languages(path, args.group_by, **_table_options(path, args))


def _is_saved_by_torch(path: Path) -> bool:
    # EGG gives its Interactions no suffix. Workbooks and .npz files are zip files too.
    suffix = path.suffix.lower()
    return suffix in (".pt", ".pth") or (
        suffix not in (*WORKBOOK_SUFFIXES, ".npz") and zipfile.is_zipfile(path)
    )


def _table_options(path: Path, args: argparse.Namespace) -> dict[str, Any]:
    _refuse(given(args, ["meaning_field"]), f"{path} is a table")
    return given(args)


def _read_interaction(path: Path, args: argparse.Namespace) -> Language:
    _refuse(given(args, TABLE_ONLY), f"{path} is not a table")
    if zipfile.is_zipfile(path):
        check_unpacked_size(path, _MAX_INTERACTION_BYTES)

    variable_length = False if args.fixed_length or args.end_symbol is not None else None
    field = args.meaning_field or "sender_input"
    logs = load_interaction(path)
    language = from_interaction(logs, field, variable_length, keep_one_hot=args.keep_one_hot)
    return language if args.end_symbol is None else language.cut_at(args.end_symbol)


def _refuse(options: dict[str, Any], reason: str) -> None:
    if options:
        raise InputError(f"--{next(iter(options))} does not apply: {reason}")


def _add_source_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("tables").add_argument
    add("--group_by", metavar="COLUMN", help="compare the languages that this column names")
    add_table_flags(add)
    add = parser.add_argument_group("saved Interactions").add_argument
    add("--meaning_field", metavar="NAME", help="such as labels (default: sender_input)")


def _add_metric_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("metrics").add_argument
    for side, choices, default in (
        ("meaning", MEANING_DISTANCES, "hamming,euclidean"),
        ("message", MESSAGE_DISTANCES, "edit,bleu"),
    ):
        help_text = f"any of {', '.join(choices)}, or a file with a matrix (default: {default})"
        add(f"--{side}_distance", type=names, default=default, metavar="NAMES", help=help_text)
    add(
        "--bleu_weights",
        type=_numbers,
        default="0.5,0.5",
        metavar="W1,W2",
        help="of unigrams, bigrams and so on (default: %(default)s)",
    )
    add("--correlation", choices=CORRELATIONS, default="spearman", help="default: %(default)s")
    add("--keep_repeats", action="store_true", help="count repeated rows in topsim, as EGG does")
    add(
        "--permutations",
        type=_whole_number,
        default=PERMUTATIONS,
        metavar="N",
        help="for the tests of significance; 0 skips them (default: %(default)s)",
    )
    add(
        "--concept_test",
        choices=PROCEDURES,
        default="permutation",
        help="published repeats the thesis's Table 4.6, and is unsound (default: %(default)s)",
    )
    add(
        "--prior",
        choices=PRIORS,
        default=DEFAULT_PRIOR,
        help="how often each count is needed, for costs and lengths (default: %(default)s)",
    )
    add(
        "--threshold",
        type=_bits,
        default=THRESHOLD,
        metavar="BITS",
        help="the rise in branching entropy that begins a segment (default: %(default)s)",
    )
    add("--random_seed", type=_whole_number, default=0, metavar="N", help="default: %(default)s")


def _numbers(text: str) -> tuple[float, ...]:
    try:
        return tuple(map(float, text.split(",")))
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected numbers and commas, got {text!r}") from None


def _bits(text: str) -> float:
    (bits, *others) = _numbers(text)
    if others or not 0 <= bits < inf:
        raise argparse.ArgumentTypeError(f"expected a number, 0 or more, got {text!r}")
    return bits


def _whole_number(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a whole number, 0 or more, got {text!r}")
    return int(text)
