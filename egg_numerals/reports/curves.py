"""Drawing charts with matplotlib: as PNG and PDF for a paper, and as SVG for a page."""

import io
import re
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from math import ceil
from pathlib import Path
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullFormatter, StrMethodFormatter

from egg_numerals.files import replacing
from egg_numerals.reports.charts import COLOURS, Chart, Series
from egg_numerals.reports.text import printable

_PANEL_INCHES = 4.2, 3.0
_LEGEND_LINE_INCHES = 0.18
_TITLE_CHARACTERS, _NAME_CHARACTERS, _TICK_CHARACTERS, _LABEL_CHARACTERS = 46, 56, 52, 36
_MARKERS = "osD^vPX*"
_STYLE: Any = {
    "text.parse_math": False,  # A $ in a user's label is a dollar sign.
    "pdf.fonttype": 42,  # Journals refuse the default, Type 3.
    "svg.fonttype": "none",  # Text stays text, in the browser's fonts.
    "svg.hashsalt": "",  # The same chart is the same text.
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e8e8e8",
    "legend.frameon": False,
    "legend.fontsize": 7.5,
    "legend.columnspacing": 1.2,
    "legend.handletextpad": 0.5,
}


def save_charts(charts: Chart | Sequence[Chart], stem: Path, n_columns: int = 2) -> None:
    """Save a chart, or several as the panels of one figure, to `stem`.png and `stem`.pdf."""
    panels = [charts] if isinstance(charts, Chart) else charts
    n_columns = min(n_columns, len(panels))
    n_rows = ceil(len(panels) / n_columns)
    width, height = _PANEL_INCHES
    height += max(map(_legend_lines, panels)) * _LEGEND_LINE_INCHES
    with paper_figure(stem, n_columns * width, n_rows * height) as figure:
        for number, chart in enumerate(panels, 1):
            draw(figure.add_subplot(n_rows, n_columns, number), chart)


def as_svg(chart: Chart) -> str:
    """Return a chart as an element for a page, which sets the title itself."""
    width, height = _PANEL_INCHES
    below = 0.5 + _legend_lines(chart) * _LEGEND_LINE_INCHES
    with _styled():
        # Fixed margins, since every run ends with a page, and a fitted layout takes twice as long.
        figure, text = Figure(figsize=(width + 0.6, height - 0.6 + below)), io.StringIO()
        share = 1 / figure.get_figheight()
        axes = figure.add_axes((0.13, below * share, 0.84, (height - 0.7) * share))
        draw(axes, replace(chart, title=""))
        figure.savefig(
            text, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type"))
        )
    drawing = text.getvalue().partition("<svg")[2]
    view = re.findall(r'viewBox="[^"]*"', drawing)[0]
    return f'<svg {view} role="img">' + drawing.partition("</defs>")[2]


@contextmanager
def _styled() -> Iterator[None]:
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # It shows as a box.
        yield


@contextmanager
def paper_figure(stem: Path, width: float, height: float) -> Iterator[Figure]:
    """Yield an empty figure of this many inches, and then save it as PNG and PDF."""
    with _styled():
        figure = Figure(figsize=(width, height), layout="constrained")
        yield figure
        stem.parent.mkdir(parents=True, exist_ok=True)
        # Without a date, the same figure is the same file.
        for kind, metadata in ("png", {}), ("pdf", {"CreationDate": None}):
            with replacing(stem.with_name(f"{stem.name}.{kind}")) as draft:
                figure.savefig(draft, format=kind, dpi=200, metadata=metadata, bbox_inches="tight")


def draw(axes: Axes, chart: Chart) -> None:
    """Draw a chart on the axes of a `paper_figure`."""
    handles = [_draw_series(axes, *pen, chart.band_opacity) for pen in chart.pens()]
    axes.set_title(_wrapped(chart.title, _TITLE_CHARACTERS), y=1)
    axes.set(xlabel=printable(chart.x_label), ylabel=_wrapped(chart.y_label, _LABEL_CHARACTERS))
    axes.grid()
    axes.tick_params(length=0)
    if chart.y_limits:
        low, high = chart.y_limits
        axes.set_ylim(low - 0.03 * (high - low), high + 0.03 * (high - low))
    if chart.x_ticks:
        width = max(_TICK_CHARACTERS // len(chart.x_ticks), 6)
        axes.set_xticks(range(len(chart.x_ticks)), [_wrapped(own, width) for own in chart.x_ticks])
        axes.set_xlim(-0.5, len(chart.x_ticks) - 0.5)
        axes.grid(False, axis="x")
    elif chart.log_x:
        axes.set_xscale("log")
        axes.xaxis.set(
            major_formatter=StrMethodFormatter("{x:,.10g}"), minor_formatter=NullFormatter()
        )
    else:
        ticks = MaxNLocator(7, steps=[1, 2, 5, 10], integer=chart.has_whole_x, min_n_ticks=1)
        axes.xaxis.set_major_locator(ticks)
    if names := _names(chart):
        named = [handle for handle, s in zip(handles, chart.series, strict=True) if s.name]
        below: Any = {"loc": "upper center", "bbox_to_anchor": (0.46, -0.17)}
        axes.legend(named, names, ncols=chart.legend_columns, **below)


def _draw_series(axes: Axes, series: Series, colour: str, dashes: tuple, opacity: float) -> Any:
    x, mean, low, high = series.arrays()
    if series.style == "seeds":
        return axes.scatter(x, mean, 8, color=colour, alpha=0.55, linewidths=0)
    if series.style in ("means", "joined means"):
        # A marker for each colour, so that the groups can be told apart in grey.
        marker = _MARKERS[COLOURS.index(colour)] if colour in COLOURS else "o"
        axes.vlines(x, low, high, color=colour, linewidth=1.3)
        pen = marker + "-" * (series.style == "joined means")
        return axes.plot(x, mean, pen, color=colour, markersize=5, linewidth=0.7)[0]
    if (bars := series.bars()).any():
        axes.vlines(x[bars], low[bars], high[bars], color=colour, linewidth=1, alpha=0.4)
    if series.style != "points":
        axes.fill_between(x, low, high, color=colour, alpha=opacity, linewidth=0)
        line = axes.plot(x, mean, color=colour, linewidth=1.4)[0]
        if (dots := series.dots()).any():
            line.set(marker="o", markersize=3, markevery=dots.tolist())
        line.set_linestyle((0, dashes) if dashes else "-")
        return line
    for label, *place in zip(series.labels, x, mean, strict=False):
        offset: Any = {"xytext": (4, 3), "textcoords": "offset points"}
        axes.annotate(printable(label), tuple(place), fontsize=7, color=colour, **offset)
    areas = 22 if series.sizes is None else 220 * np.asarray(series.sizes)
    return axes.scatter(x, mean, areas, color=colour, alpha=0.7, linewidths=0, clip_on=False)


def _names(chart: Chart) -> list[str]:
    return [_wrapped(series.name, _NAME_CHARACTERS) for series in chart.series if series.name]


def _legend_lines(chart: Chart) -> int:
    return ceil(sum(name.count("\n") + 1 for name in _names(chart)) / chart.legend_columns)


def _wrapped(text: str, width: int) -> str:
    return textwrap.fill(printable(text), width, max_lines=4)
