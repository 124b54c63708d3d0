"""What `analyze` reports. To add a section, write its function and list it in `SECTIONS`."""

from argparse import Namespace
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from egg_numerals import metrics
from egg_numerals.cli.analyze_text import aligned, grid, indented
from egg_numerals.languages import Language
from egg_numerals.languages.formats import read_matrix
from egg_numerals.languages.grouping import distinct_rows, row_ids
from egg_numerals.metrics import Bleu, Score, Significance
from egg_numerals.metrics.distances import Distance, NamedDistances
from egg_numerals.metrics.numerals import lexicon_size, read_numerals
from egg_numerals.metrics.score import score_notes
from egg_numerals.metrics.summary import numeral_costs

_MAX_LISTED_KINDS = 12


@dataclass(frozen=True)
class Analysis:
    """One part of the report, as keys of the JSON object and as lines of text."""

    data: dict[str, Any]
    lines: list[str]


def overview(language: Language, args: Namespace) -> Analysis:
    """Say how the source was read, so that a misreading shows."""
    n_meanings = int(row_ids(language.meanings).max()) + 1 if language.kinds else 0
    n_symbols = lexicon_size(language)
    shortest, longest = int(language.lengths.min()), int(language.lengths.max())
    kinds = language.kinds
    data = {
        "n_meanings": n_meanings,
        "n_rows": len(language),
        "kinds": kinds,
        "left_out": language.left_out,
        "notes": language.notes,
        "n_symbols": n_symbols,
        "min_length": shortest,
        "max_length": longest,
    }
    in_rows = f" in {len(language):,} rows" if len(language) > n_meanings else ""
    rows = [
        ["meanings", f"{n_meanings:,}{in_rows}"],
        ["kinds", ", ".join(kinds) if 0 < len(kinds) <= _MAX_LISTED_KINDS else f"{len(kinds):,}"],
        *([["columns left out", ", ".join(language.left_out)]] if language.left_out else []),
        ["symbols", f"{n_symbols:,}"],
        ["message length", f"{shortest} to {longest}" if shortest < longest else f"{longest}"],
    ]
    return Analysis(data, ["Language", *aligned(rows), *indented(language.notes)])


def messages(language: Language, args: Namespace) -> Analysis:
    rows = grid(language)
    return Analysis({}, ["Messages", *aligned(rows)] if rows else [])


def topsim(language: Language, args: Namespace) -> Analysis:
    distances = _chosen_distances(args)
    scores = metrics.topsim_scores(
        language, distances, args.correlation, keep_repeats=args.keep_repeats, seed=args.random_seed
    )
    tests = {}
    if args.permutations:
        tests = metrics.mantel_tests(
            language,
            distances,
            args.correlation,
            permutations=args.permutations,
            seed=args.random_seed,
        )
    data = {
        "correlation": args.correlation,
        "topsim": _values(scores),
        **score_notes(scores),
        "mantel": {name: vars(test) for name, test in tests.items()},
    }
    rows = [
        [name, *_score_cells(score), *_p_cells(tests.get(name))] for name, score in scores.items()
    ]
    title = f"Topographic similarity ({args.correlation.title()}"
    title += "; p by Mantel's test)" if tests else ")"
    repeats = 0 if args.keep_repeats else len(language) - len(distinct_rows(language))
    note = [f"  Repeated rows left out: {repeats:,} (see --keep_repeats)"] if repeats else []
    return Analysis(data, [title, *aligned(rows), *note])


def same_concepts(language: Language, args: Namespace) -> Analysis:
    if not args.permutations:
        return Analysis({"same_concepts": {}}, [])
    tests = metrics.same_concept_tests(
        language, procedure=args.concept_test, permutations=args.permutations, seed=args.random_seed
    )
    return Analysis(
        {"same_concepts": {name: vars(test) for name, test in tests.items()}},
        [f"Same numeric concepts ({args.concept_test} test)", *aligned(_test_rows(tests))],
    )


def information(language: Language, args: Namespace) -> Analysis:
    scores = metrics.information_scores(language)
    return _listing("Information (bits; distinct messages as a share)", scores)


def disentanglement(language: Language, args: Namespace) -> Analysis:
    return _listing("Disentanglement", metrics.disentanglement_scores(language))


def reconstruction(language: Language, args: Namespace) -> Analysis:
    title = "Tree reconstruction error (share of variance that is no sum of parts)"
    return _listing(title, metrics.tre_scores(language))


def segmentation(language: Language, args: Namespace) -> Analysis:
    title = f"Segments (where the branching entropy rises by over {args.threshold:g} bits)"
    return _listing(title, metrics.segmentation_scores(language, args.threshold))


def cost(language: Language, args: Namespace) -> Analysis:
    title = f"Communicative cost (bits, under {args.prior} need; a word is a distinct message)"
    return _listing(title, metrics.cost_scores(language, args.prior))


def abbreviation(language: Language, args: Namespace) -> Analysis:
    if not args.permutations:
        return Analysis({"abbreviation": {}}, [])
    limits = {"permutations": args.permutations, "seed": args.random_seed}
    by_need = metrics.abbreviation_test(language, args.prior, **limits)
    tests = {"by_need": by_need, "by_rows": metrics.abbreviation_test(language, None, **limits)}
    title = "Zipf's law of abbreviation (rho of frequency and length, which it expects below 0)"
    data = {"abbreviation": {name: vars(test) for name, test in tests.items()}}
    return Analysis(data, [title, *aligned(_test_rows(tests))])


def numerals(language: Language, args: Namespace) -> Analysis:
    reading = read_numerals(language, args.random_seed)
    costs = numeral_costs(language, reading, args.prior) | {"prior": args.prior}
    size, length = costs["lexicon_size"], costs["mean_length"]
    sentences = reading.sentences()
    if length is not None:
        sentences.append(
            f"Lexicon size {size:,}; mean length {length:.3f} under {args.prior} need."
        )
    return Analysis({"numerals": reading.as_json() | costs}, ["Numerals", *indented(sentences)])


SECTIONS: list[Callable[[Language, Namespace], Analysis]] = [
    overview,
    messages,
    topsim,
    same_concepts,
    information,
    disentanglement,
    reconstruction,
    segmentation,
    cost,
    abbreviation,
    numerals,
]


def merged(sections: Iterable[Analysis]) -> dict[str, Any]:
    """Gather the sections' keys into one JSON object."""
    report: dict[str, Any] = {}
    for section in sections:
        for key, value in section.data.items():  # several add to `undefined`
            report[key] = report[key] | value if key in report else value
    return report


def _chosen_distances(args: Namespace) -> NamedDistances:
    meanings, messages = (
        {name: _distance(name, args) for name in names}
        for names in (args.meaning_distance, args.message_distance)
    )
    return {f"{a}+{b}": (meanings[a], messages[b]) for a in meanings for b in messages}


def _distance(name: str, args: Namespace) -> Distance:
    if name == "bleu":
        return Bleu(args.bleu_weights)
    return read_matrix(Path(name)) if Path(name).suffix else name


def _listing(title: str, scores: Mapping[str, Score]) -> Analysis:
    rows = [[name.replace("_", " "), *_score_cells(score)] for name, score in scores.items()]
    return Analysis(_values(scores) | score_notes(scores), [title, *aligned(rows)])


def _test_rows(tests: Mapping[str, Significance]) -> list[list[str]]:
    return [
        [name, *_score_cells(Score(test.statistic, reason=test.reason)), *_p_cells(test)]
        for name, test in tests.items()
    ]


def _values(scores: Mapping[str, Score]) -> dict[str, Any]:
    return {name: score.value for name, score in scores.items()}


def _score_cells(score: Score) -> list[str]:
    if score.value is None:
        return [f"undefined: {score.reason}"]
    if isinstance(score.value, int):
        return [f"{score.value: ,}"]
    if score.interval is None:
        return [f"{score.value: .4f}"]
    return [
        f"{score.value: .4f}",
        "estimate, 95% interval {:.4f} to {:.4f}".format(*score.interval),
    ]


def _p_cells(test: Significance | None) -> list[str]:
    if test is None or test.p_value is None:
        return []
    subsample = f" on a subsample of {test.n_meanings:,} meanings" if test.is_subsample else ""
    z = "" if test.z_score is None else f", z = {test.z_score:.2f}"
    return [f"p = {test.p_value:.3g}{z}{subsample}"]
