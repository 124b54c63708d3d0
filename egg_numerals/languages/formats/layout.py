"""Where a table's header is, and which cells stand under each name."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from egg_numerals.errors import InputError
from egg_numerals.languages.cells import RawTable
from egg_numerals.languages.formats.contents import check_rows, fault

MAX_HEADER_LINE = 50
Rows = Iterable[tuple[int, list[Any]]]  # Each with its line.


@dataclass(frozen=True)
class Layout:
    """Where a file's cells are. With `no_header`, its columns are called 1, 2, and so on."""

    message_column: str = ""
    encoding: str = "utf-8-sig"
    no_header: bool = False
    delimiter: str = ""
    sheet: str = ""

    @property
    def message_names(self) -> list[str]:
        """What may head the messages, or the first of their columns."""
        own = self.message_column.casefold()
        return [own, own.partition(",")[0].strip()] if own else ["message", "messages"]


def header_in(rows: Iterable[list], layout: Layout) -> tuple[bool, int] | None:
    """Return whether the header names only the messages, as a title might, and its place."""
    headers = []
    for place, row in enumerate(rows):
        names = [
            cell.strip("# ").strip().casefold()
            for cell in row
            if isinstance(cell, str) and cell.strip()
        ]
        if set(names) & set(layout.message_names):
            headers.append((len(names) == 1, place))
    return min(headers, default=None)


def lack_of_header(path: Path, layout: Layout, detail: str) -> InputError:
    return InputError(
        f"{path} has no header with a {layout.message_names[0]!r} column in its first "
        f"{MAX_HEADER_LINE} lines ({detail}): give --message_column, --delimiter or --no_header"
    )


def tabulate(path: Path, rows: Rows, layout: Layout, unit: str = "line") -> RawTable:
    """The first of `rows` that holds anything is the header, or else sets the width."""
    rows = iter(rows)
    first_line, first = next((own for own in rows if "".join(own[1]).strip()), (0, ["message"]))
    header = [cell.strip() for cell in first]
    if layout.no_header:
        header, rows = list(map(str, range(1, len(first) + 1))), chain([(first_line, first)], rows)
    header[0] = header[0].removeprefix("# ")  # As NumPy's savetxt writes it.
    width = max(place for place, name in enumerate(header) if name) + 1
    named = {place: name or f"Unnamed: {place}" for place, name in enumerate(header[:width])}
    check_names(path, first_line, list(named.values()), layout, unit)
    cells: list[str] = []
    lines: list[int] = []
    for line, row in rows:
        if not "".join(row).strip() and (width > 1 or row != [""]):  # `""` is an empty message.
            continue
        if len(row) != width and (len(row) < width or "".join(row[width:]).strip()):
            expected = f"expected {width} cells, as on {unit} {first_line}, got {len(row)}"
            raise fault(path, line, expected, unit)
        if row == first and not layout.no_header:
            raise fault(path, line, "the header stands here again, as if files were joined", unit)
        cells += row[:width]
        lines.append(line)
        check_rows(path, len(lines))
    columns: Any = {name: [*map(str.strip, cells[place::width])] for place, name in named.items()}
    return RawTable(path, columns, lines, unit)


def check_names(path: Path, line: int, names: Sequence[str], layout: Layout, unit: str) -> None:
    seen = set()
    for name in names:
        # Meanings may be called n and N, but it must be clear which column is the message.
        key = None if name.casefold() in layout.message_names else name
        if key in seen:
            raise fault(path, line, f"two columns are named {name!r}", unit)
        seen.add(key)
