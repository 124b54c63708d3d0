"""A receiver's confusion between counts, as a figure."""

from collections.abc import Sequence
from math import ceil
from pathlib import Path

import numpy as np
from matplotlib.ticker import FuncFormatter, MaxNLocator
from numpy.typing import NDArray

from egg_numerals.reports.curves import paper_figure

_PANEL_INCHES, _MOST_COLUMNS = 2.3, 4


def save_confusion(rounds: NDArray, kinds: Sequence[str], stem: Path) -> None:
    """Draw rounds [kind, true count, answer] as shares of each true count, kind by kind."""
    n_kinds, n_counts, _ = rounds.shape
    shares = rounds / np.maximum(rounds.sum(axis=2, keepdims=True), 1)
    n_rows = ceil(n_kinds / _MOST_COLUMNS)
    n_columns = ceil(n_kinds / n_rows)
    answer = FuncFormatter(lambda n, _: f"{n:.0f}{'+' * int(n >= n_counts)}")
    with paper_figure(stem, n_columns * _PANEL_INCHES + 0.7, n_rows * _PANEL_INCHES) as figure:
        for number, (kind, own) in enumerate(zip(kinds, shares, strict=True), 1):
            axes = figure.add_subplot(n_rows, n_columns, number)
            image = axes.imshow(
                own.T, cmap="Blues", vmin=0, vmax=1, origin="lower", interpolation="none"
            )
            axes.set(title=f"Kind {kind}", xlabel="true count", ylabel="receiver's count")
            for axis in axes.xaxis, axes.yaxis:
                axis.set_major_locator(MaxNLocator(6, integer=True))
            axes.yaxis.set_major_formatter(answer)
        figure.colorbar(image, ax=figure.axes, label="share of answers", shrink=0.8)
