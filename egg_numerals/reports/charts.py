"""What a chart shows. `curves` draws it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

# Told apart under the common kinds of colour blindness. Each further lap changes the dashes.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#332288", "#222222")
DASHES: Sequence[tuple[float, ...]] = ((), (4, 2), (1, 1.5), (6, 1.5, 1, 1.5))
MAX_MARKED_POINTS = 20
_LEGEND_CHARACTERS = 72

Style = Literal["line", "dashed", "points", "seeds", "means", "joined means"]
Values = ArrayLike | Sequence[float | None]


@dataclass(frozen=True, eq=False)
class Series:
    """Finished estimates: `mean` at each `x`, within `low` to `high`. None or NaN leaves a gap.

    As `points` they are not joined, and may have `sizes` (areas, from 0 to 1) and `labels`.
    `seeds` are smaller points, and `means` are markers with error bars. A series with no
    name stays out of the legend.
    """

    name: str
    x: ArrayLike
    mean: Values
    low: Values | None = None
    high: Values | None = None
    style: Style = "line"
    colour: str | None = None
    sizes: ArrayLike | None = None
    labels: Sequence[str] = ()

    def arrays(self) -> NDArray[np.float64]:
        """Return [x, mean, low and high; point], with NaN for all that is missing."""
        missing = np.full(np.shape(self.x), np.nan)
        columns = (self.x, self.mean, self.low, self.high)
        arrays = np.array([missing if c is None else c for c in columns], dtype=np.float64)
        return np.where(np.isfinite(arrays), arrays, np.nan)

    def dots(self) -> NDArray[np.bool_]:
        """Which points get a dot: all of a short line, and those that no line would show."""
        mean = self.arrays()[1]
        return ~np.isnan(mean) if len(mean) <= MAX_MARKED_POINTS else self._unjoined(mean)

    def bars(self) -> NDArray[np.bool_]:
        """Which points get an error bar: those whose interval no band would show."""
        _, _, low, high = self.arrays()
        return self._unjoined(low + high)

    def _unjoined(self, values: NDArray) -> NDArray[np.bool_]:
        is_known = ~np.isnan(values)
        around = np.pad(is_known, 1)
        return is_known if self.style == "points" else is_known & ~around[:-2] & ~around[2:]


@dataclass(frozen=True)
class Chart:
    """Some series on one pair of axes."""

    series: Sequence[Series]
    x_label: str
    y_label: str
    title: str = ""
    y_limits: tuple[float, float] | None = None
    log_x: bool = False
    x_ticks: Sequence[str] = ()  # For categories, which stand at 0, 1, 2 and so on.

    def pens(self) -> list[tuple[Series, str, tuple[float, ...]]]:
        """Give each series its colour and its dashes."""
        pens = []
        for number, series in enumerate(self.series):
            lap, place = divmod(number, len(COLOURS))
            dashes = DASHES[1 if series.style == "dashed" else lap % len(DASHES)]
            pens.append((series, series.colour or COLOURS[place], dashes))
        return pens

    def without_empty_series(self) -> Chart:
        """Drop the series with no value. The others keep their colours."""
        kept = [
            replace(series, colour=colour)
            for series, colour, _ in self.pens()
            if not np.isnan(series.arrays()[1]).all()
        ]
        return replace(self, series=kept)

    @property
    def is_flat(self) -> bool:
        """Whether all its values are the same, so that it has nothing to show."""
        values = np.concatenate([[], *(series.arrays()[1] for series in self.series)])
        return len(np.unique(values[~np.isnan(values)])) < 2

    @property
    def legend_columns(self) -> int:
        names = [series.name for series in self.series if series.name]
        fitting = _LEGEND_CHARACTERS // (max(map(len, names), default=0) + 7)
        n_rows = max(1, ceil(len(names) / max(fitting, 1)))
        return max(1, ceil(len(names) / n_rows))

    @property
    def band_opacity(self) -> float:
        return 0.2 if len(self.series) <= 3 else 0.11

    @property
    def has_whole_x(self) -> bool:
        """Whether x counts something, so that a tick at 1.5 would make no sense."""
        return not any((series.arrays()[0] % 1 > 0).any() for series in self.series)
