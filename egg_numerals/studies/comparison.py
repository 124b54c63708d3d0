"""Differences between the values of a study's axis, tested and corrected for their number."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from math import isnan, nan
from typing import Any

from egg_numerals.errors import InputError
from egg_numerals.reports.tables import Entry, Estimate, PValue, Table
from egg_numerals.reports.words import measure_words, setting_words
from egg_numerals.studies.grids import Label
from egg_numerals.studies.intervals import Difference, holm, paired_difference, welch_difference
from egg_numerals.studies.study import Run, Study, describe
from egg_numerals.studies.summary import chosen_measures, is_category, no_such

CAPTION = "Differences of means over seeds"
_UNKNOWN = Difference(Estimate(nan, nan, nan), nan)


@dataclass(frozen=True)
class Contrast:
    """A measure at one `value` of an axis less that at the `baseline`, with the others `held`."""

    measure: str
    axis: str
    value: Label
    baseline: Label
    held: Mapping[str, Label]
    test: str
    n_seeds: tuple[int, int]
    difference: Difference
    p_holm: float = nan

    def as_row(self) -> dict[str, Any]:
        (mean, low, high), p_value = self.difference
        numbers = {
            "difference": mean,
            "low": low,
            "high": high,
            "p": p_value,
            "p_holm": self.p_holm,
        }
        return {
            **{name: getattr(self, name) for name in ("measure", "axis", "value", "baseline")},
            "where": describe(self.held),
            "test": self.test,
            **dict(zip(("n_value", "n_baseline"), self.n_seeds, strict=True)),
            **{name: None if isnan(number) else number for name, number in numbers.items()},
        }


def check_axes(axes: Sequence[str], known: Sequence[str]) -> None:
    for axis in axes:
        if axis not in known:
            raise no_such("axis to compare", axis, known)


def compare(study: Study, axes: str | Sequence[str], names: Sequence[str] = ()) -> list[Contrast]:
    """Compare each two values of the axes, within each setting of the other axes.

    The correction covers all that is returned, so name only the measures that were asked about.
    """
    axes = list(dict.fromkeys([axes] if isinstance(axes, str) else axes))
    check_axes(axes, study.axes)
    measures = [name for name in chosen_measures(study, names) if not is_category(study, name)]
    if names and not measures:
        raise InputError(f"{names[0]} has no mean to compare, as its values are only counted")
    contrasts = [own for name in measures for axis in axes for own in _contrasts(study, axis, name)]
    if measures and not contrasts:
        raise InputError(f"no two cells differ in {' or '.join(axes)} alone")
    corrected = holm([contrast.difference.p_value for contrast in contrasts]).tolist()
    return [replace(own, p_holm=p) for own, p in zip(contrasts, corrected, strict=True)]


def _contrasts(study: Study, axis: str, measure: str) -> Iterator[Contrast]:
    levels: dict[tuple, list[tuple[Label, list[Run]]]] = defaultdict(list)
    for labels, runs in study.cells():
        if axis in labels:
            held = tuple((name, label) for name, label in labels.items() if name != axis)
            levels[held].append((labels[axis], [run for run in runs if measure in run.measures]))
    for held, cells in levels.items():
        for (baseline, before), (value, after) in combinations(cells, 2):
            seeds = [[run.seed for run in runs] for runs in (after, before)]
            values = [[run.measures[measure] for run in runs] for runs in (after, before)]
            # Runs of one seed share their split and much of their start, but no two seeds do.
            is_paired = seeds[0] == seeds[1] and None not in seeds[0]
            test, name = (paired_difference, "paired") if is_paired else (welch_difference, "Welch")
            difference = test(*values) if all(values) else _UNKNOWN
            sizes = len(after), len(before)
            yield Contrast(measure, axis, value, baseline, dict(held), name, sizes, difference)


def comparison_table(contrasts: Sequence[Contrast], in_words: bool = False) -> Table:
    """Tabulate contrasts, under their keys or `in_words` for a reader."""
    setting = setting_words if in_words else describe
    has_others = any(own.held for own in contrasts)
    rows: list[list[Entry]] = [
        [
            measure_words(own.measure) if in_words else own.measure,
            f"{setting({own.axis: own.value})} against {setting({own.axis: own.baseline})}",
            *[setting(own.held)] * has_others,
            f"{own.test}, {' and '.join(map(str, own.n_seeds[: 1 + (own.test != 'paired')]))}",
            own.difference.estimate,
            PValue(own.difference.p_value),
            PValue(own.p_holm),
        ]
        for own in contrasts
    ]
    n_tests = sum(not isnan(own.p_holm) for own in contrasts)
    caption = (
        f"{CAPTION}, each with its own 95% Student's t interval and two-sided p. Holm's p allows "
        f"for all {n_tests} tests."
        + " A row has no test if its seeds are too few, or show no spread."
        * (n_tests < len(rows))
    )
    header = ["measure", "comparison", *["where"] * has_others, "test, seeds", "difference"]
    return Table([*header, "p", "Holm's p"], rows, caption)
