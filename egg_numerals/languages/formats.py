"""From a file to its cells: CSV and its kin, JSON, JSON Lines and workbooks, packed or not."""

import bz2
import csv
import gzip
import io
import json
import lzma
import unicodedata
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from openpyxl import load_workbook

from egg_numerals.errors import InputError
from egg_numerals.languages.cells import Cell, Integer, RawTable
from egg_numerals.meanings import MAX_MEANINGS

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
MAX_BYTES = 500_000_000
MAX_HEADER_LINE = 50

_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_UNPACKERS: dict[str, Callable] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_DELIMITERS = ",;\t|"
_UNREAD_SUFFIXES = (".npy", ".pkl", ".pickle", ".parquet", ".feather", ".h5", ".mat", ".rds")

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


def read_cells(path: Path, layout: Layout) -> RawTable:
    suffix = path.suffix.lower()
    if layout.sheet and suffix not in WORKBOOK_SUFFIXES:
        raise InputError(f"--sheet does not apply: {path} is not a workbook")
    if suffix in _UNREAD_SUFFIXES:
        raise InputError(f"{path} is of a kind that is not read: save it as CSV, JSON or .npz")
    if suffix in WORKBOOK_SUFFIXES:
        table = _read_workbook(path, layout)
    elif (Path(path.stem).suffix.lower() if suffix in _UNPACKERS else suffix) in _JSON_SUFFIXES:
        table = _read_json(path, _read_text(path, layout.encoding), layout)
    else:
        table = _read_delimited(path, _read_text(path, layout.encoding), layout)
    if not table.places:
        raise InputError(f"{path} has no rows")
    return table


def read_matrix(path: Path) -> NDArray:
    """Read numbers from a .npy file, or from a table with no header."""
    try:
        if path.suffix.lower() == ".npy":
            _check_bytes(path, path.stat().st_size)
            return np.load(path, allow_pickle=False)
        rows = _read_text(path, "utf-8-sig").replace(",", " ").replace(";", " ").splitlines()
        return np.loadtxt(rows, ndmin=2)
    except (ValueError, EOFError, MemoryError) as error:
        raise InputError(f"{path} is not a matrix of plain numbers: {error}") from None


def check_unpacked_size(path: Path, limit: int | None = None) -> None:
    """Refuse a zip file, as workbooks and .npz files are, that would unpack to too much."""
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except zipfile.BadZipFile:
        raise InputError(f"{path} is damaged, or is not what its name says") from None
    _check_bytes(path, size, limit)


def check_rows(path: Path, n_rows: int) -> None:
    if n_rows > MAX_MEANINGS:
        raise InputError(f"{path} has more rows than the limit of {MAX_MEANINGS:,}")


def _check_bytes(path: Path, size: int, limit: int | None = None) -> None:
    if size > (limit := limit or MAX_BYTES):
        raise InputError(f"{path} holds more than the limit of {limit // 10**6:,} MB")


def _fault(path: Path, line: int, problem: str, unit: str = "line") -> InputError:
    return InputError(f"{path}, {unit} {line}: {problem}")


def _read_text(path: Path, encoding: str) -> str:
    try:
        _check_bytes(path, path.stat().st_size)
        with _UNPACKERS.get(path.suffix.lower(), open)(path, "rb") as file:
            content = file.read(MAX_BYTES + 1)
        _check_bytes(path, len(content))
        text = io.TextIOWrapper(io.BytesIO(content), encoding).read()
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', '') or error}") from None
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}") from None
    except UnicodeError as error:
        before = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
        line = before.count(b"\n") + 1
        raise _fault(path, line, f"{error}: save it as UTF-8, or give its --encoding") from None
    if not text or text.isspace():
        raise InputError(f"{path} is empty")
    return unicodedata.normalize("NFC", text)  # é is one symbol, however it was typed


def _read_delimited(path: Path, text: str, layout: Layout) -> RawTable:
    delimiters = layout.delimiter.replace("\\t", "\t") or _DELIMITERS
    if layout.delimiter and len(delimiters) > 1:
        raise InputError(f"--delimiter {layout.delimiter}: expected one character")
    lines = list(islice(io.StringIO(text), MAX_HEADER_LINE))
    starts = {own: [_cells_of(line, own) for line in lines] for own in delimiters}
    if layout.no_header:
        return _tabulate(path, _rows(path, text, _only_delimiter(path, starts)), layout)
    found = [(*own, mark) for mark, rows in starts.items() if (own := _header_in(rows, layout))]
    if not found:
        raise _no_header(path, layout, f"it starts {text.lstrip()[:60].splitlines()[0]!r}")
    _, n_above, delimiter = min(found, key=lambda own: own[:2])
    return _tabulate(path, _rows(path, text, delimiter, n_above), layout)


def _cells_of(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return []


def _header_in(rows: Iterable[list], layout: Layout) -> tuple[bool, int] | None:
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


def _no_header(path: Path, layout: Layout, detail: str) -> InputError:
    return InputError(
        f"{path} has no header with a {layout.message_names[0]!r} column in its first "
        f"{MAX_HEADER_LINE} lines ({detail}): give --message_column, --delimiter or --no_header"
    )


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
        raise _fault(path, line, f"cannot read the row ({error}): {advice}") from None


def _tabulate(path: Path, rows: Rows, layout: Layout, unit: str = "line") -> RawTable:
    """The first of `rows` that holds anything is the header, or else sets the width."""
    rows = iter(rows)
    first_line, first = next((own for own in rows if "".join(own[1]).strip()), (0, ["message"]))
    header = [cell.strip() for cell in first]
    if layout.no_header:
        header, rows = list(map(str, range(1, len(first) + 1))), chain([(first_line, first)], rows)
    header[0] = header[0].removeprefix("# ")  # As NumPy's savetxt writes it.
    width = max(place for place, name in enumerate(header) if name) + 1
    named = {place: name or f"Unnamed: {place}" for place, name in enumerate(header[:width])}
    _check_names(path, first_line, list(named.values()), layout, unit)
    cells: list[str] = []
    lines: list[int] = []
    for line, row in rows:
        if not "".join(row).strip() and (width > 1 or row != [""]):  # `""` is an empty message.
            continue
        if len(row) != width and (len(row) < width or "".join(row[width:]).strip()):
            expected = f"expected {width} cells, as on {unit} {first_line}, got {len(row)}"
            raise _fault(path, line, expected, unit)
        if row == first and not layout.no_header:
            raise _fault(path, line, "the header stands here again, as if files were joined", unit)
        cells += row[:width]
        lines.append(line)
        check_rows(path, len(lines))
    columns: Any = {name: [*map(str.strip, cells[place::width])] for place, name in named.items()}
    return RawTable(path, columns, lines, unit)


def _check_names(path: Path, line: int, names: Sequence[str], layout: Layout, unit: str) -> None:
    seen = set()
    for name in names:
        # Meanings may be called n and N, but it must be clear which column is the message.
        key = None if name.casefold() in layout.message_names else name
        if key in seen:
            raise _fault(path, line, f"two columns are named {name!r}", unit)
        seen.add(key)


def _read_workbook(path: Path, layout: Layout) -> RawTable:
    if path.suffix.lower() in (".xls", ".ods"):
        raise InputError(f"{path} is a kind of workbook that is not read: save it as .xlsx or CSV")
    check_unpacked_size(path)

    try:
        with path.open("rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # About styles and extensions, which we do not read.
            values, written = (load_workbook(file, True, data_only=own) for own in (True, False))
            name, n_above = _find_sheet(path, values, layout)
            rows = _sheet_rows(path, values[name], written[name], n_above)
            return _tabulate(path, rows, layout, "row")
    except InputError:
        raise
    except Exception as error:  # openpyxl lets the errors of its parsers through.
        raise InputError(f"{path} is damaged, or is no workbook ({error})") from None


def _find_sheet(path: Path, workbook: Any, layout: Layout) -> tuple[str, int]:
    names = [sheet.title for sheet in workbook.worksheets]
    if layout.sheet and layout.sheet not in names:
        raise InputError(f"{path} has no sheet {layout.sheet!r}, only {names}")
    found = {}
    for name in [layout.sheet] if layout.sheet else names:
        workbook[name].reset_dimensions()  # Some programs record a wrong size.
        start = list(islice(workbook[name].values, MAX_HEADER_LINE))
        if layout.no_header and any(map(any, start)):
            found[name] = 0
        elif header := _header_in(start, layout):
            found[name] = header[1]
    if not found:
        raise _no_header(path, layout, f"its sheets are {names}")
    if len(found) > 1:
        flags = " or ".join(f"--sheet {name!r}" for name in found)
        raise InputError(f"{path} has a language on several sheets: give {flags}")
    return found.popitem()


def _sheet_rows(path: Path, values: Any, written: Any, n_above: int) -> Rows:
    written.reset_dimensions()
    width = 0
    for line, (row, formulas) in enumerate(zip(values.values, written.values, strict=True), 1):
        if line <= n_above or not any(cell is not None for cell in formulas):
            continue
        if any(a is None and b is not None for a, b in zip(row, formulas, strict=True)):
            raise _fault(path, line, "a formula has no stored result: open and save it", "row")
        cells = [unicodedata.normalize("NFC", "" if own is None else str(own)) for own in row]
        width = width or len(cells)
        yield line, cells + [""] * (width - len(cells))


def _read_json(path: Path, text: str, layout: Layout) -> RawTable:
    unit, records = _json_records(path, text, layout)
    columns: dict[str, list[Cell]] = {}
    places: list[int] = []
    are_objects = set()
    for place, record in records:
        are_objects.add(isinstance(record, dict))
        if len(are_objects) > 1:
            raise _fault(
                path, place, "expected an object here and above, or in neither place", unit
            )
        if isinstance(record, list) and layout.no_header:
            record = dict(enumerate(record, 1))
        elif isinstance(record, list) and _has_columns(record):
            problem = "this list is no message: if its items are columns, give --no_header"
            raise _fault(path, place, problem, unit)
        elif not isinstance(record, dict):
            record = {layout.message_column or "message": record}
        cells = dict(_json_cells(record))
        if not places:
            _check_names(path, place, list(cells), layout, unit)
        for name in cells:
            if name not in columns:
                if places and name.casefold() in layout.message_names:
                    raise _fault(path, places[0], f"there is no {name!r} here", unit)
                columns[name] = [""] * len(places)
        for name, column in columns.items():
            cell = cells.get(name)
            if name.casefold() in layout.message_names and cell is None:
                raise _fault(path, place, f"there is no {name!r} here", unit)
            column.append("" if cell is None else cell)
        places.append(place)
        check_rows(path, len(places))
    return RawTable(path, columns, places, unit)


def _json_records(path: Path, text: str, layout: Layout) -> tuple[str, Iterable[tuple[int, Any]]]:
    """A file holds one value on each line, one array of them, or one object of columns."""
    # Fractions stay as they were written, like the cells of any other table.
    decode = json.JSONDecoder(parse_float=str, parse_constant=str).decode

    def parsed(source: str, line: int = 0) -> Any:
        try:
            return decode(source)
        except (ValueError, RecursionError) as error:
            reason = getattr(error, "msg", "it is nested too deeply, or a number is too long")
            line = line or getattr(error, "lineno", 1)
            raise _fault(path, line, f"this is not JSON ({reason})") from None

    first, _, rest = text.strip().partition("\n")
    try:
        is_lines = bool(rest) and decode(first) is not None
    except ValueError, RecursionError:
        is_lines = False
    if is_lines:
        lines = enumerate(io.StringIO(text), 1)
        return "line", ((n, parsed(line, n)) for n, line in lines if not line.isspace())
    whole = parsed(text)
    if isinstance(whole, dict):
        whole = _records_in(path, whole, layout)
    return "record", enumerate(whole if isinstance(whole, list) else [whole], 1)


def _has_columns(record: list) -> bool:
    is_a_pair = len(record) == 2 and all(isinstance(own, list) for own in record)
    return len(set(map(type, record))) > 1 or (is_a_pair and len(record[0]) != len(record[1]))


def _records_in(path: Path, whole: dict, layout: Layout) -> list:
    """Find the records in an object, in any of the shapes that pandas and people write."""

    def has_message(record: Any) -> bool:
        return isinstance(record, dict) and any(
            str(n).casefold() in layout.message_names for n in record
        )

    if isinstance(whole.get("columns"), list) and isinstance(whole.get("data"), list):
        rows = zip(whole.get("index") or count(), whole["data"], strict=False)
        return [{"index": n, **dict(zip(whole["columns"], row, strict=False))} for n, row in rows]
    if all(map(has_message, whole.values())):
        return [{"index": name, **record} for name, record in whole.items()]
    parts = {
        n: own
        for n, own in whole.items()
        if isinstance(own, list) and any(map(has_message, own[:1]))
    }
    if parts:
        split = len(parts) > 1
        return [{"split": n, **r} if split else r for n, own in parts.items() for r in own]
    if not has_message(whole):  # From each meaning to its message.
        if not all(isinstance(own, str | list) for own in whole.values()):
            raise InputError(
                f"{path} has no 'message' in {list(whole)[:20]}: give --message_column"
            )
        return [{"meaning": name, "message": message} for name, message in whole.items()]
    lists = {n: list(own.values()) if isinstance(own, dict) else own for n, own in whole.items()}
    messages = next(own for name, own in lists.items() if has_message({name: None}))
    if not isinstance(messages, list):
        return [whole]
    columns = {
        n: own
        for n, own in lists.items()
        if isinstance(own, list) and not n.startswith(("vocab", "config"))
    }
    if any(len(own) != len(messages) for own in columns.values()):
        raise InputError(f"{path}: expected an array of records, or columns of one length")
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _json_cells(record: dict, prefix: str = "") -> Iterator[tuple[str, Cell | None]]:
    """An object within a record spreads over columns: `meaning.colour`, `meaning.count`."""
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _json_cells(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", None if value is None else _json_cell(value)


def _json_cell(value: Any, depth: int = 0) -> Cell:
    if isinstance(value, list) and depth < 8:
        return tuple(_json_cell(item, depth + 1) for item in value)
    if type(value) is int:
        return Integer(value)
    text = unicodedata.normalize("NFC", "" if value is None else str(value))
    return text if depth else text.strip()
