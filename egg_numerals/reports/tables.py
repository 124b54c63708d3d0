"""Rows of means with their intervals, for a terminal, Markdown and LaTeX."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import isfinite
from pathlib import Path
from typing import Any, NamedTuple

from rich.cells import cell_len

from egg_numerals.files import write_text
from egg_numerals.reports.text import for_latex, for_markdown, printable

MISSING = "n/a"


class Estimate(NamedTuple):
    """A mean and the ends of its interval: three numbers, or three arrays. NaN means unknown."""

    mean: Any
    low: Any
    high: Any


Cell = str | int | float | Estimate | None


@dataclass(frozen=True)
class Table:
    """Text is set to the left. Numbers are set to the right, to `digits` decimals below 100."""

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""
    digits: int = 3

    def text(self) -> str:
        header, *rows = self._padded(printable)
        rule = ["-" * cell_len(name) for name in header]
        lines = ["  ".join(row).rstrip() for row in (header, rule, *rows)]
        return _lines(*lines, *([printable(self.caption)] if self.caption else []))

    def markdown(self) -> str:
        header, *rows = self._padded(for_markdown)
        ends = [":" if is_numeric else "-" for is_numeric in self.numeric_columns()]
        rule = [end.rjust(cell_len(name), "-") for name, end in zip(header, ends, strict=True)]
        lines = [f"| {' | '.join(row)} |" for row in (header, rule, *rows)]
        return _lines(*lines, *(["", for_markdown(self.caption)] if self.caption else []))

    def latex(self) -> str:
        """Return a `tabular` that needs the package booktabs."""
        header, *rows = (" & ".join(row) + r" \\" for row in self._padded(for_latex, minus="$-$"))
        sides = "".join("r" if is_numeric else "l" for is_numeric in self.numeric_columns())
        return _lines(
            *([f"% {printable(self.caption)}"] if self.caption else []),
            rf"\begin{{tabular}}{{{sides}}}",
            *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
            r"\end{tabular}",
        )

    def save(self, stem: Path) -> None:
        """Write `stem`.md and `stem`.tex."""
        write_text(stem.with_name(f"{stem.name}.md"), self.markdown())
        write_text(stem.with_name(f"{stem.name}.tex"), self.latex())

    def numeric_columns(self) -> list[bool]:
        return [
            not any(isinstance(row[column], str) for row in self.rows)
            for column in range(len(self.header))
        ]

    def spelled(self, cell: Cell) -> str:
        """Return a cell as plain text, such as `0.912 [0.897, 0.930]`."""
        if not isinstance(cell, Estimate):
            return cell if isinstance(cell, str) else self._number(cell, cell)
        mean, low, high = (self._number(value, cell.mean) for value in cell)
        return mean if MISSING in (low, high) else f"{mean} [{low}, {high}]"

    def _number(self, value: float | None, size: Any) -> str:
        if value is None or not isfinite(value):
            return MISSING
        digits = 0 if isinstance(value, int) or abs(size) >= 100 else self.digits
        if value < 1 == round(value, digits):  # Just short of 1 must not show as 1.
            digits += 1
            value = min(value, 1 - 10**-digits)
        return f"{round(value, digits) + 0.0:.{digits}f}"  # Adding 0 turns -0 into 0.

    def _padded(self, escape: Callable[[str], str], minus: str = "-") -> list[list[str]]:
        def written(cell: Cell) -> str:
            return escape(cell) if isinstance(cell, str) else self.spelled(cell).replace("-", minus)

        rows = [[written(cell) for cell in row] for row in (self.header, *self.rows)]
        widths = [max(3, *map(cell_len, column)) for column in zip(*rows, strict=True)]
        columns = list(zip(widths, self.numeric_columns(), strict=True))
        return [[_pad(cell, *how) for cell, how in zip(row, columns, strict=True)] for row in rows]


def _pad(cell: str, width: int, to_the_right: bool) -> str:
    gap = " " * (width - cell_len(cell))
    return gap + cell if to_the_right else cell + gap


def _lines(*lines: str) -> str:
    return "".join(f"{line}\n" for line in lines)
