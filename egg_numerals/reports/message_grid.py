"""A language as a grid of messages, with a colour for each symbol."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from egg_numerals.languages import PAD, Language

# Pale, so that black text stays legible. Past 20 symbols they repeat, and the text decides.
_COLOURS = (
    *("#77aadd", "#ee8866", "#eedd88", "#ffaabb", "#99ddff", "#44bb99", "#bbcc33", "#c9a7eb"),
    *("#dddddd", "#c49a6c", "#ffcc00", "#b8f0c8", "#e377c2", "#9999ff", "#ffd8b1", "#88bb55"),
    *("#aaaaaa", "#55d4d4", "#f4e4ff", "#ff7777"),
)
MAX_ROWS = 21
MAX_COLUMNS = 13
_MAX_SYMBOLS_ACROSS = 130
_ROW_WIDTHS = 10, 5, 2, 1


class Message(NamedTuple):
    tiles: list[tuple[str, str]]  # Each symbol, with its colour.
    is_held_out: bool


@dataclass(frozen=True)
class MessageGrid:
    """`cells[row][column]` is None where the language has no such meaning."""

    columns: list[str]
    rows: list[str]
    cells: list[list[Message | None]]
    title: str
    caption: str


def message_grid(language: Language, title: str = "Messages") -> MessageGrid:
    """Put the first kind across and the second down, or a single kind in rows of ten."""
    counts, kinds = language.meanings, language.kinds
    n_columns = max(1, _MAX_SYMBOLS_ACROSS // max(language.messages.shape[1], 1))
    notes = []
    if len(kinds) == 1:
        shown = np.arange(len(language))
        width = next(width for width in _ROW_WIDTHS if width <= n_columns)
        down, across = np.divmod(counts[:, 0], width)
        x_values, y_values = list(range(width)), np.unique(down)[:MAX_ROWS].tolist()
        columns, rows = [f"+{x}" for x in x_values], [str(y * width) for y in y_values]
        notes.append("A count is its row plus its column.")
    else:
        shown = np.flatnonzero((counts[:, 2:] == 1).all(axis=1))
        across, down = counts[shown, 0], counts[shown, 1]
        x_values = np.unique(across)[: min(n_columns, MAX_COLUMNS)].tolist()
        y_values = np.unique(down)[:MAX_ROWS].tolist()
        columns, rows = [f"{x}{kinds[0]}" for x in x_values], [f"{y}{kinds[1]}" for y in y_values]
        if len(kinds) > 2:
            notes.append(f"Every set here also has {' '.join(f'1{kind}' for kind in kinds[2:])}.")

    fits = np.isin(across, x_values) & np.isin(down, y_values)
    places = zip(across[fits].tolist(), down[fits].tolist(), shown[fits], strict=True)
    messages = {(x, y): _message(language, row) for x, y, row in places}
    if len(messages) < len(language):
        notes.append(f"These are {len(messages):,} of the {len(language):,} meanings.")
    if any(message.is_held_out for message in messages.values()):
        notes.append("A framed meaning was held out of training.")
    if not all(message.tiles for message in messages.values()):
        notes.append("A dot is the empty message.")
    cells = [[messages.get((x, y)) for x in x_values] for y in y_values]
    return MessageGrid(columns, rows, cells, title, " ".join(notes))


def _message(language: Language, row: int) -> Message:
    tiles = []
    for number in language.messages[row][language.messages[row] != PAD]:
        symbol = language.symbols[number]
        # By its name where possible, so that a 3 has one colour in every run.
        place = int(symbol) if symbol.isdecimal() else number
        tiles.append((symbol, _COLOURS[place % len(_COLOURS)]))
    return Message(tiles, language.splits is not None and language.splits[row] != "train")
