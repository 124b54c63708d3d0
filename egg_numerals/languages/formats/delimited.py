"""CSV and its kin."""

import csv
import io
from itertools import islice
from pathlib import Path

from egg_numerals.errors import InputError
from egg_numerals.languages.cells import RawTable
from egg_numerals.languages.formats.contents import fault
from egg_numerals.languages.formats.layout import (
    MAX_HEADER_LINE,
    Layout,
    Rows,
    header_in,
    lack_of_header,
    tabulate,
)

_DELIMITERS = ",;\t|"


def read_delimited(path: Path, text: str, layout: Layout) -> RawTable:
    delimiters = layout.delimiter.replace("\\t", "\t") or _DELIMITERS
    if layout.delimiter and len(delimiters) > 1:
        raise InputError(f"--delimiter {layout.delimiter}: expected one character")
    lines = list(islice(io.StringIO(text), MAX_HEADER_LINE))
    starts = {own: [_cells_of(line, own) for line in lines] for own in delimiters}
    if layout.no_header:
        return tabulate(path, _rows(path, text, _only_delimiter(path, starts)), layout)
    found = [(*own, mark) for mark, rows in starts.items() if (own := header_in(rows, layout))]
    if not found:
        raise lack_of_header(path, layout, f"it starts {text.lstrip()[:60].splitlines()[0]!r}")
    _, n_above, delimiter = min(found, key=lambda own: own[:2])
    return tabulate(path, _rows(path, text, delimiter, n_above), layout)


def _cells_of(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return []


def _only_delimiter(path: Path, starts: dict[str, list[list[str]]]) -> str:
    widths = {own: {len(row) for row in rows if any(row)} for own, rows in starts.items()}
    fitting = [own for own, found in widths.items() if len(found) == 1 and found != {1}]
    if len(fitting) > 1 and "\t" not in fitting:
        flags = " or ".join(f"--delimiter {own!r}" for own in fitting)
        raise InputError(f"{path} has no header to show what parts its cells: give {flags}")
    return "\t" if "\t" in fitting else (fitting or list(starts))[0]


def _rows(path: Path, text: str, delimiter: str, n_skipped: int = 0) -> Rows:
    lines = islice(io.StringIO(text), n_skipped, None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = n_skipped + 1
    try:
        for row in reader:
            yield line, row
            line = n_skipped + reader.line_num + 1
    except csv.Error as error:
        is_long = "field limit" in str(error)
        advice = "a cell is too long, or a quote is left open" if is_long else "check its quotes"
        raise fault(path, line, f"cannot read the row ({error}): {advice}") from None
