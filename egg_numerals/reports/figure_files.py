"""A page's figures as PNG and PDF files."""

import re
import textwrap
from collections.abc import Sequence
from pathlib import Path

from matplotlib.collections import PatchCollection
from matplotlib.patches import Rectangle

from egg_numerals.reports.charts import Chart
from egg_numerals.reports.curves import paper_figure, save_charts
from egg_numerals.reports.message_grid import MessageGrid
from egg_numerals.reports.page import Figure, Page
from egg_numerals.reports.text import printable

MAX_PANELS = 8
_INCHES_PER_CHARACTER = 0.05
_ROW_INCHES = 0.24
_TILE_HEIGHT = 0.76


def save_figures(page: Page, folder: Path) -> None:
    for name, figure in page.figures().items():
        save_figure(name, figure, folder)


def save_figure(name: str, figure: Figure, folder: Path) -> None:
    """Save a figure under its name, which may hold anything that a user called a measure."""
    stem = folder / re.sub(r"[^\w.+-]", "_", name)
    if isinstance(figure, MessageGrid):
        save_grid(figure, stem)
    else:
        save_panels(figure, stem)


def save_panels(charts: Sequence[Chart], stem: Path) -> None:
    """Save charts as one figure. One with many panels goes on in `stem`_2, and so on."""
    for sheet, start in enumerate(range(0, len(charts), MAX_PANELS), 1):
        own = stem if sheet == 1 else stem.with_name(f"{stem.name}_{sheet}")
        save_charts(charts[start : start + MAX_PANELS], own)


def save_grid(grid: MessageGrid, stem: Path) -> None:
    """Save a language's grid to `stem`.png and `stem`.pdf."""
    cells = [(x, y, m) for y, row in enumerate(grid.cells) for x, m in enumerate(row) if m]
    longest = max((len(message.tiles) for *_, message in cells), default=0) or 1
    widest = max((len(symbol) for *_, m in cells for symbol, _ in m.tiles), default=1)
    pitch = longest + 1  # One unit is one symbol, and a gap parts the columns.
    width = len(grid.columns) * pitch * (widest + 1.4) * _INCHES_PER_CHARACTER
    with paper_figure(stem, width, len(grid.rows) * _ROW_INCHES) as figure:
        figure.set_layout_engine("none")
        axes = figure.add_axes((0, 0, 1, 1), frame_on=False)
        boxes = []
        for x, y, message in cells:
            left, top = x * pitch, y - _TILE_HEIGHT / 2
            for place, (symbol, colour) in enumerate(message.tiles or [("·", "none")], left):
                boxes.append(Rectangle((place, top), 1, _TILE_HEIGHT, facecolor=colour, lw=0))
                axes.text(
                    place + 0.5, y, printable(symbol), ha="center", va="center_baseline", size=7
                )
            if message.is_held_out:
                length = len(message.tiles) or 1
                boxes.append(Rectangle((left, top), length, _TILE_HEIGHT, fill=False, lw=1.2))
        axes.add_collection(PatchCollection(boxes, match_original=True))
        axes.set(xlim=(-0.5, len(grid.columns) * pitch - 0.5), ylim=(len(grid.rows) - 0.5, -0.5))
        centres = [x * pitch + longest / 2 for x in range(len(grid.columns))]
        axes.set_xticks(centres, map(printable, grid.columns))
        axes.set_yticks(range(len(grid.rows)), map(printable, grid.rows))
        axes.tick_params(length=0, labeltop=True, labelbottom=False)
        caption = textwrap.fill(printable(grid.caption), max(40, round(16 * width)))
        axes.set_xlabel(caption, loc="left", size=8)
