"""Rows of means with their intervals, for a terminal, Markdown and LaTeX."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import isfinite
from pathlib import Path
from typing import Any, NamedTuple

from tabulate import DataRow, TableFormat, tabulate

from egg_numerals.files import write_text
from egg_numerals.reports.text import for_latex, for_markdown, printable

MISSING = "n/a"
# tabulate's own booktabs would escape our escapes.
_ROW = DataRow("", " & ", r" \\")
_RULES: Any = [lambda *_, n=name: rf"\{n}rule" for name in ("top", "mid", "bottom")]
_BOOKTABS = TableFormat(_RULES[0], _RULES[1], None, _RULES[2], _ROW, _ROW, 0, None)


class Estimate(NamedTuple):
    """A mean and the ends of its interval: three numbers, or three arrays. NaN means unknown."""

    mean: Any
    low: Any
    high: Any


class PValue(float):
    """A number that is shown to two significant digits."""


Entry = str | int | float | Estimate | None


@dataclass(frozen=True)
class Table:
    """Text is set to the left. Numbers are set to the right, to `digits` decimals below 100."""

    header: Sequence[str]
    rows: Sequence[Sequence[Entry]]
    caption: str = ""
    digits: int = 3

    def text(self) -> str:
        return _lines(self._set("simple", printable), printable(self.caption))

    def markdown(self) -> str:
        caption = self.caption and f"\n{for_markdown(self.caption)}"
        return _lines(self._set("pipe", for_markdown), caption)

    def latex(self) -> str:
        """Return a `tabular` that needs the package booktabs."""
        sides = "".join("r" if is_numeric else "l" for is_numeric in self.numeric_columns())
        return _lines(
            self.caption and f"% {printable(self.caption)}",
            rf"\begin{{tabular}}{{{sides}}}",
            self._set(_BOOKTABS, for_latex, minus="$-$"),
            r"\end{tabular}",
        )

    def save(self, stem: Path, for_a_paper: Table | None = None) -> None:
        """Write `stem`.md, and `stem`.tex, which may be in other words."""
        write_text(stem.with_name(f"{stem.name}.md"), self.markdown())
        write_text(stem.with_name(f"{stem.name}.tex"), (for_a_paper or self).latex())

    def in_parts(self, n_leading: int, n_others: int) -> list[Table]:
        """Cut a wide table into narrower ones that repeat its leading columns."""
        starts = range(n_leading, len(self.header), n_others)
        parts = [
            [
                [*row[:n_leading], *row[start : start + n_others]]
                for row in (self.header, *self.rows)
            ]
            for start in starts or [n_leading]
        ]
        *others, last = (
            Table(list(map(str, header)), rows, "", self.digits) for header, *rows in parts
        )
        return [*others, replace(last, caption=self.caption)]

    def numeric_columns(self) -> list[bool]:
        return [
            not any(isinstance(row[column], str) for row in self.rows)
            for column in range(len(self.header))
        ]

    def spelled(self, cell: Entry) -> str:
        """Return a cell as plain text, such as `0.912 [0.897, 0.930]`."""
        if not isinstance(cell, Estimate):
            return cell if isinstance(cell, str) else self._number(cell, cell)
        mean, low, high = (self._number(value, cell.mean) for value in cell)
        return mean if MISSING in (low, high) else f"{mean} [{low}, {high}]"

    def _number(self, value: float | None, size: Any) -> str:
        if value is None or not isfinite(value):
            return MISSING
        if isinstance(value, PValue):
            return "< 0.001" if value < 0.001 else f"{value:#.2g}" if value < 0.995 else "1"
        digits = 0 if isinstance(value, int) or abs(size) >= 100 else self.digits
        if value < 1 == round(value, digits):  # Just short of 1 must not show as 1.
            digits += 1
            value = min(value, 1 - 10**-digits)
        return f"{round(value, digits) + 0.0:.{digits}f}"  # Adding 0 turns -0 into 0.

    def _set(self, style: Any, escape: Callable[[str], str], minus: str = "-") -> str:
        def written(entry: Entry) -> str:
            if isinstance(entry, str | PValue):
                return escape(self.spelled(entry))
            return self.spelled(entry).replace("-", minus)

        header, *rows = (list(map(written, row)) for row in (self.header, *self.rows))
        sides = ["right" if is_numeric else "left" for is_numeric in self.numeric_columns()]
        return tabulate(rows, header, style, disable_numparse=True, colalign=sides if rows else ())


def _lines(*lines: str) -> str:
    return "".join(f"{line}\n" for line in lines if line)
