"""`analyze`: measure the language in a run folder, a table or a saved Interaction."""

import argparse
import json
import zipfile
from pathlib import Path
from typing import Any

from egg_numerals.cli.analyze_groups import comparison
from egg_numerals.cli.analyze_sections import SECTIONS, merged
from egg_numerals.cli.table_flags import TABLE_ONLY, add_table_flags, given, names
from egg_numerals.errors import InputError
from egg_numerals.languages import Language, from_interaction, read_languages, read_table
from egg_numerals.languages.formats import WORKBOOK_SUFFIXES, check_unpacked_size
from egg_numerals.meanings import PRIORS
from egg_numerals.metrics.concepts import PROCEDURES
from egg_numerals.metrics.correlation import CORRELATIONS
from egg_numerals.metrics.distances import MEANING_DISTANCES, MESSAGE_DISTANCES
from egg_numerals.metrics.numerals import DEFAULT_PRIOR
from egg_numerals.metrics.significance import MAX_TESTED, PERMUTATIONS, check_test_size
from egg_numerals.results import RunFolder

_MAX_INTERACTION_BYTES = 4 * 10**9


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source",
        type=Path,
        help="a run folder, a table (CSV, JSON, .xlsx), an .npz file, or an Interaction",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object, not a table")
    _add_source_arguments(parser)
    _add_metric_arguments(parser)


def run(args: argparse.Namespace) -> None:
    check_test_size(args.permutations or 1, MAX_TESTED)
    if args.group_by is not None:
        _compare(_read_groups(args), args)
    elif args.json:
        _print_json(_report(read_language(args), args))
    else:
        language = read_language(args)
        sections = [section(language, args) for section in SECTIONS]
        print("\n\n".join("\n".join(section.lines) for section in sections if section.lines))


def _compare(languages: dict[str, Language], args: argparse.Namespace) -> None:
    if args.json:
        reports = {name: _report(language, args) for name, language in languages.items()}
        _print_json({"group_by": args.group_by, "languages": reports})
    else:
        print("\n".join(comparison(languages, args)))


def _report(language: Language, args: argparse.Namespace) -> dict[str, Any]:
    return merged(section(language, args) for section in SECTIONS)


def _print_json(report: dict[str, Any]) -> None:
    print(json.dumps(report, allow_nan=False))


def read_language(args: argparse.Namespace) -> Language:
    """Read the source in whichever form it has."""
    path = args.source
    if path.is_dir():
        table = RunFolder(path).existing_language_path()
        return RunFolder(path).whole(read_table(table, **_table_options(table, args)), table)
    if path.is_file() and _is_saved_by_torch(path):
        return _read_interaction(path, args)
    return read_table(path, **_table_options(path, args))


def _read_groups(args: argparse.Namespace) -> dict[str, Language]:
    path = RunFolder(args.source).existing_language_path() if args.source.is_dir() else args.source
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
    from egg_numerals.engine.saved import load_interaction  # imports torch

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
        help="for the topsim and concept tests; 0 skips them (default: %(default)s)",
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
        help="how often each count is needed, for the mean length (default: %(default)s)",
    )
    add("--random_seed", type=_whole_number, default=0, metavar="N", help="default: %(default)s")


def _numbers(text: str) -> tuple[float, ...]:
    try:
        return tuple(map(float, text.split(",")))
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected numbers and commas, got {text!r}") from None


def _whole_number(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a whole number, 0 or more, got {text!r}")
    return int(text)
