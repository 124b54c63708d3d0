"""A chart's shapes, in pixels. Every run ends with a page, and matplotlib would cost it seconds."""

from dataclasses import dataclass
from math import ceil, floor, log10

import numpy as np
from numpy.typing import NDArray

from egg_numerals.reports.charts import Chart, Series

LEFT, RIGHT, TOP, BOTTOM = 58, 444, 12, 248
_MARGIN = 0.04
_MOST_TICKS = 7
_LINE_DOT, _POINT, _LARGEST_POINT = 2.4, 3.6, 11.0


@dataclass(frozen=True)
class Axis:
    """Maps the values from `low` to `high` onto the pixels from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    @classmethod
    def around(cls, values: NDArray, start: float, end: float) -> "Axis":
        known = values[~np.isnan(values)]
        low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 1.0)
        is_flat = high - low <= 1e-9 * max(abs(high), 1)
        margin = max(0.1 * abs(high), 0.5) if is_flat else _MARGIN * (high - low)
        return cls(low - margin, high + margin, start, end)

    def pixels(self, values: NDArray | float) -> NDArray:
        share = (values - self.low) / (self.high - self.low)
        return np.round(self.start + share * (self.end - self.start), 1)

    def ticks(self, is_whole: bool = False) -> list[tuple[float, str]]:
        """Return the pixel and the label of each round value."""
        least = max((self.high - self.low) / _MOST_TICKS, is_whole)
        unit = 10.0 ** floor(log10(least))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= least)
        digits = max(0, -floor(log10(step) + 1e-9))
        values = [n * step for n in range(ceil(self.low / step), floor(self.high / step) + 1)]
        return [(float(self.pixels(value)), f"{value:,.{digits}f}") for value in values]


@dataclass(frozen=True)
class Shapes:
    """One series: SVG paths for its line, band and error bars, and dots as x, y, radius, label."""

    name: str
    colour: str
    dashes: str
    line: str
    band: str
    bars: str
    dots: list[tuple[float, float, float, str]]


@dataclass(frozen=True)
class Drawing:
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    series: list[Shapes]


def lay_out(chart: Chart) -> Drawing:
    values = np.hstack([np.empty((4, 0)), *(series.arrays() for series in chart.series)])
    across = Axis.around(values[0], LEFT, RIGHT)
    up = Axis.around(np.array(chart.y_limits or values[1:], dtype=float), BOTTOM, TOP)
    shapes = [_shapes(*pen, across, up) for pen in chart.pens()]
    return Drawing(across.ticks(chart.has_whole_x), up.ticks(), shapes)


def _shapes(series: Series, colour: str, dashes: tuple, across: Axis, up: Axis) -> Shapes:
    values, is_joined = series.arrays(), series.style != "points"
    x, (mean, low, high) = across.pixels(values[0]), up.pixels(values[1:])
    lines = [_path(x[rows], mean[rows]) for rows in _stretches(mean)]
    bands = [
        _path(np.r_[x[rows], x[rows][::-1]], np.r_[low[rows], high[rows][::-1]]) + "Z"
        for rows in _stretches(low + high)
    ]
    dotted = np.flatnonzero(series.dots()).tolist()
    bars = [f"M{x[i]},{low[i]}V{high[i]}" for i in np.flatnonzero(series.bars())]
    radii = np.full(len(x), _LINE_DOT if is_joined else _POINT)
    if series.sizes is not None:
        radii = np.round(_LARGEST_POINT * np.sqrt(np.asarray(series.sizes)), 1)
    labels = series.labels or [""] * len(x)
    return Shapes(
        series.name,
        colour,
        dashes=" ".join(str(2 * length) for length in dashes),
        line="".join(lines) if is_joined else "",
        band="".join(bands) if is_joined else "",
        bars="".join(bars),
        dots=[(x[i], mean[i], radii[i], labels[i]) for i in dotted],
    )


def _stretches(values: NDArray) -> list[NDArray]:
    """Return the rows of each unbroken stretch of known values."""
    known = np.flatnonzero(~np.isnan(values))
    return np.split(known, np.flatnonzero(np.diff(known) > 1) + 1) if len(known) else []


def _path(x: NDArray, y: NDArray) -> str:
    return "M" + " ".join(f"{a},{b}" for a, b in zip(x.tolist(), y.tolist(), strict=True))
