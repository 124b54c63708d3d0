"""The charts of many runs, as means over seeds with bands."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import prod

import numpy as np

from egg_numerals.reports.charts import COLOURS, Chart, Series
from egg_numerals.reports.words import setting_words
from egg_numerals.studies.grids import Label
from egg_numerals.studies.intervals import mean_interval

CellChart = tuple[Mapping[str, Label], Chart]


def mean_series(name: str, seeds: Sequence[Series], holds_last: bool = False) -> Series:
    """Average one series over seeds, each x over the seeds that have a value there.

    With `holds_last`, a seed that stops early keeps its last value. Otherwise the end of a
    learning curve would show only the slow learners.
    """
    curves = [series.arrays()[:2] for series in seeds]
    x = np.unique(np.concatenate([own_x for own_x, _ in curves]))
    values = np.full((len(curves), len(x)), np.nan)
    for row, (own_x, own_y) in zip(values, curves, strict=True):
        if holds_last:
            row[:] = np.interp(x, own_x, own_y, left=np.nan)
        else:
            row[np.searchsorted(x, own_x)] = own_y
    return Series(name, x, *mean_interval(values), style=seeds[0].style, colour=seeds[0].colour)


def mean_chart(seeds: Sequence[Chart], holds_last: bool = False) -> Chart:
    by_name = defaultdict(list)
    for chart in seeds:
        for series in chart.series:
            by_name[series.name].append(series)
    means = [mean_series(name, own, holds_last) for name, own in by_name.items()]
    return replace(seeds[0], series=means)


def panel_per_cell(cells: Sequence[CellChart]) -> list[Chart]:
    return [
        replace(chart, title=_joined(chart.title, setting_words(labels))) for labels, chart in cells
    ]


def panel_per_series(cells: Sequence[CellChart], every_cell: Sequence[Mapping]) -> list[Chart]:
    """Give each series a panel with a line for each cell, so that cells can be compared.

    Where there are more cells than colours, the leading axes get panels too. A cell has one colour
    in every figure, by its place in `every_cell`.
    """
    if len(every_cell) == 1:
        return [chart for _, chart in cells]
    axes = panel_axes(every_cell)

    def line_name(labels: Mapping[str, Label]) -> str:
        return setting_words({axis: label for axis, label in labels.items() if axis not in axes})

    names = list(dict.fromkeys(map(line_name, every_cell)))
    panels: dict[tuple[str, str], tuple[Chart, list[Series]]] = {}
    for labels, chart in cells:
        where = setting_words({axis: labels[axis] for axis in axes if axis in labels})
        name = line_name(labels)
        colour = COLOURS[names.index(name) % len(COLOURS)]
        for series in chart.series:
            title = _joined(f"{chart.title}, {series.name}", where)
            _, lines = panels.setdefault((title, chart.x_label), (replace(chart, title=title), []))
            lines.append(replace(series, name=name, colour=colour))
    return [replace(chart, series=lines) for chart, lines in panels.values()]


def panel_axes(cells: Sequence[Mapping]) -> list[str]:
    """Return the leading axes that must get panels, for the rest to have a colour each."""
    axes = list(dict.fromkeys(axis for labels in cells for axis in labels))
    sizes = [len({labels.get(axis) for labels in cells}) for axis in axes]
    n_leading = 0
    while n_leading < len(axes) - 1 and min(prod(sizes[n_leading:]), len(cells)) > len(COLOURS):
        n_leading += 1
    return axes[:n_leading]


def _joined(title: str, where: str) -> str:
    return f"{title}: {where}" if where else title
