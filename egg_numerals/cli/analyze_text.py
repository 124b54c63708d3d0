"""Plain text for `analyze`: aligned rows, and the thesis's grid of a two-kind language."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest

import numpy as np
from rich.cells import cell_len, set_cell_size

from egg_numerals.languages import Language, without_repeats
from egg_numerals.reports.text import printable

MAX_GRID_SIDE = 20


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Indent rows of cells, and pad the cells into columns. A row's last cell may overhang."""
    rows = [[printable(cell) for cell in row] for row in rows]
    columns = zip_longest(*(row[:-1] for row in rows), fillvalue="")
    widths = [max(map(cell_len, column)) for column in columns]
    padded = ([*map(set_cell_size, row[:-1], widths, strict=False), row[-1]] for row in rows)
    return ["  " + "  ".join(row).rstrip() for row in padded]


def indented(sentences: Sequence[str]) -> list[str]:
    return aligned([[sentence] for sentence in sentences])


def grid(language: Language) -> list[list[str]]:
    """Lay messages out with the first kind across and the second down, if they fit."""
    if len(language.kinds) != 2:
        return []
    across, down = (np.unique(column).tolist() for column in language.meanings.T)
    if max(len(across), len(down)) > MAX_GRID_SIDE:
        return []
    language = without_repeats(language)
    separator = "" if all(len(symbol) == 1 for symbol in language.symbols) else " "
    said = defaultdict(list)
    for (a, b), text in zip(language.meanings.tolist(), language.spelled(separator), strict=True):
        said[a, b].append(text or '""')
    first, second = language.kinds
    return [
        ["", *(_label(a, first) for a in across)],
        *([_label(b, second), *(_cell(said[a, b]) for a in across)] for b in down),
    ]


def _label(value: object, kind: str) -> str:
    if isinstance(value, str):
        return value
    number = f"{value:.10g}"
    return number + kind if len(kind) == 1 and kind.isalpha() else f"{kind}={number}"


def _cell(messages: list[str]) -> str:
    return f"{messages[0]} (+{len(messages) - 1})" if len(messages) > 1 else "".join(messages)
