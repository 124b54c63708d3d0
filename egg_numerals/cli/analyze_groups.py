"""`analyze` of several languages: a row for each."""

from argparse import Namespace
from collections.abc import Mapping, Sequence
from typing import Any

from egg_numerals.cli.analyze_sections import disentanglement, merged, numerals, overview, topsim
from egg_numerals.cli.analyze_text import aligned, indented
from egg_numerals.languages import Language


def comparison(languages: Mapping[str, Language], args: Namespace) -> list[str]:
    """Return a row for each language, then how the table was read."""
    untested = Namespace(**vars(args) | {"permutations": 0})  # the rows show no Mantel test
    reports = {
        name: merged(
            section(language, untested) for section in (overview, topsim, disentanglement, numerals)
        )
        for name, language in languages.items()
    }
    first = next(iter(reports.values()))
    # With one kind all meanings are equally far apart by Hamming, and that topsim is undefined.
    distances = max(
        first["topsim"],
        key=lambda name: sum(r["topsim"][name] is not None for r in reports.values()),
    )
    parts = [
        key for key in ("posdis", "bosdis") if any(r[key] is not None for r in reports.values())
    ]
    header = [
        args.group_by or "source",
        "meanings",
        "topsim",
        *parts,
        "code",
        "base",
        "lexicon",
        "mean length",
    ]
    rows = [[name, *_cells(report, distances, parts)] for name, report in reports.items()]
    kinds = dict.fromkeys(", ".join(report["kinds"]) or "none" for report in reports.values())
    legend = [
        f"Kinds: {' or '.join(kinds)}. Topsim: {distances}. Need prior: {args.prior}.",
        "--json gives every score, with its evidence.",
    ]
    if first["left_out"]:
        legend.insert(1, f"Columns left out: {', '.join(first['left_out'])}.")
    notes = (n for own in reports.values() for n in (*own["notes"], *own["numerals"]["notes"]))
    remarks = [f"In at least one language: {note}" for note in dict.fromkeys(notes)]
    return ["Languages", *aligned([header, *rows]), "", *indented([*legend, *remarks])]


def _cells(report: Mapping[str, Any], distances: str, parts: Sequence[str]) -> list[str]:
    reading = report["numerals"]
    values = [
        (report["n_meanings"], ","),
        (report["topsim"][distances], ".3f"),
        *((report[key], ".3f") for key in parts),
        (reading["code"], ""),
        (reading["base"], ""),
        (reading["lexicon_size"], ","),
        (reading["mean_length"], ".3f"),
    ]
    return ["-" if value is None else format(value, form) for value, form in values]
