"""A final measure against a factor, with each seed as a dot beside the mean and its interval."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from egg_numerals.reports.charts import COLOURS, Chart, Series, Style
from egg_numerals.reports.words import (
    SHARES,
    measure_words,
    option_words,
    setting_words,
    value_words,
)
from egg_numerals.studies.bands import panel_axes
from egg_numerals.studies.grids import Label
from egg_numerals.studies.intervals import mean_interval
from egg_numerals.studies.study import Study
from egg_numerals.studies.summary import is_category

NOTE = "Each small dot is one seed. The marker beside them is their mean, with its 95% interval."
_WIDTH = 0.56  # Of the space for one value of the factor, which the groups share.

Values = dict[Label, list[float]]  # Each seed's, for each value of the factor.


def factor_figures(
    study: Study, measures: Sequence[str], axes: Sequence[str]
) -> dict[str, list[Chart]]:
    """Return the figures that have something to show, by names such as `test_acc_by_max_len`."""
    figures = {
        f"{measure}_by_{axis}": factor_charts(study, measure, axis)
        for measure in measures
        for axis in axes
    }
    return {name: charts for name, charts in figures.items() if charts}


def factor_charts(study: Study, measure: str, axis: str) -> list[Chart]:
    """The other axes get colours or, if they are many, panels. A constant measure gets nothing."""
    found = {run.measures[measure] for run in study.runs if measure in run.measures}
    if len(found) < 2 or is_category(study, measure):
        return []
    cells = [(labels, runs) for labels, runs in study.cells() if axis in labels]
    others = [{name: own for name, own in labels.items() if name != axis} for labels, _ in cells]
    by_panel = panel_axes(others)
    panels: dict[str, dict[str, Values]] = defaultdict(lambda: defaultdict(dict))
    for (labels, runs), rest in zip(cells, others, strict=True):
        panel = setting_words({name: rest.pop(name) for name in by_panel if name in rest})
        values = [run.measures[measure] for run in runs if measure in run.measures]
        panels[panel][setting_words(rest)][labels[axis]] = values
    levels = list(dict.fromkeys(labels[axis] for labels, _ in cells))
    is_ordered = all(type(level) in (int, float) for level in levels)
    levels = sorted(levels) if is_ordered else levels
    ticks = [value_words(axis, level) for level in levels]
    frame = Chart([], option_words(axis), measure_words(measure), x_ticks=ticks)
    charts = [
        replace(frame, series=_series(groups, levels, is_ordered), title=title)
        for title, groups in panels.items()
    ]
    limits = _limits(charts, measure in SHARES)
    return [replace(chart, y_limits=limits) for chart in charts]


def _series(
    groups: Mapping[str, Values], levels: Sequence[Label], is_ordered: bool
) -> list[Series]:
    series, step = [], _WIDTH / max(len(groups), 2)
    for number, (name, values) in enumerate(groups.items()):
        colour = COLOURS[number % len(COLOURS)]
        x = np.arange(len(levels)) + (number - (len(groups) - 1) / 2) * step
        seeds = [values.get(level, []) for level in levels]
        beside = [
            at - step * np.linspace(0.2, 0.45, len(own)) for at, own in zip(x, seeds, strict=True)
        ]
        series.append(Series("", np.hstack(beside), np.hstack(seeds), style="seeds", colour=colour))
        mean, low, high = np.transpose([mean_interval(own or [None]) for own in seeds])
        style: Style = "joined means" if is_ordered else "means"
        series.append(Series(name, x, mean, low, high, style, colour))
    return series


def _limits(charts: Sequence[Chart], is_share: bool) -> tuple[float, float]:
    """Panels share their scale, which for a share does not follow an interval past 0 or 1."""
    values = np.hstack([own.arrays()[1:].ravel() for chart in charts for own in chart.series])
    low, high = np.nanmin(values), np.nanmax(values)
    return (max(low, 0), min(high, 1)) if is_share else (low, high)
