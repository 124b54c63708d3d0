"""The cells of a CSV, TSV or JSON Lines file, as text under their column names."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from egg_numerals.errors import InputError
from egg_numerals.meanings import MAX_MEANINGS

JSON_LINES_SUFFIXES = (".jsonl", ".ndjson", ".json")
WORKBOOK_SUFFIXES = (".xlsx", ".xls", ".ods")
MAX_BYTES = 500_000_000
MAX_HEADER_LINE = 50

_DELIMITERS = ",;\t|"
_INDEX_NAME = re.compile(r"(Unnamed: \d+)?")  # blank, or as pandas renames a blank


@dataclass(frozen=True)
class Sheet:
    """Named columns of stripped text, and the line of the file that each row starts on."""

    path: Path
    columns: dict[str, list[str]]
    lines: list[int]
    has_listed_messages: bool = False  # JSON lists, whose symbols the cells separate by spaces

    def find(self, name: str) -> str | None:
        """Return the file's spelling of a column name, whatever its letter case."""
        alike = [column for column in self.columns if column.casefold() == name.casefold()]
        if name in alike:
            return name
        return alike[0] if alike else None

    def require(self, name: str) -> str:
        """Like `find`, for a column that has to be there."""
        if (column := self.find(name)) is None:
            raise InputError(f"{self.path} has no column {name!r}, only {list(self.columns)}")
        return column

    def expand(self, name: str) -> list[str]:
        """Return the columns that a JSON list or object was spread over, or else that column."""
        parts = [column for column in self.columns if column.startswith(f"{name}.")]
        return parts if parts and name not in self.columns else [self.require(name)]

    def fault(self, column: str, cell: str, problem: str) -> InputError:
        """Describe the first place where `column` holds `cell`."""
        line = self.lines[self.columns[column].index(cell)]
        shown = cell if len(cell) <= 40 else cell[:40] + "..."
        return _fault(self.path, line, f"{shown!r} in column {column!r} {problem}")


def read_sheet(path: Path, message_column: str = "message", encoding: str = "utf-8-sig") -> Sheet:
    """Read a file's cells. The header is the first row that names `message_column`."""
    is_json = path.suffix.lower() in JSON_LINES_SUFFIXES
    read = _read_json_lines if is_json else _read_delimited
    sheet = read(path, _read_text(path, encoding), message_column)
    if not sheet.lines:
        raise InputError(f"{path} has no rows")
    return sheet


def _fault(path: Path, line: int, problem: str) -> InputError:
    return InputError(f"{path}, line {line}: {problem}")


def _read_text(path: Path, encoding: str) -> str:
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        raise InputError(f"{path} is a workbook: save the sheet as CSV")
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB")
        text = path.read_text(encoding=encoding)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}") from None
    except UnicodeError as error:
        before = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
        line = before.count(b"\n") + 1
        raise _fault(path, line, f"{error}: save it as UTF-8, or give its --encoding") from None
    if not text or text.isspace():
        raise InputError(f"{path} is empty")
    return unicodedata.normalize("NFC", text)  # é is one symbol, however it was typed


def _check_size(path: Path, lines: list[int]) -> None:
    if len(lines) > MAX_MEANINGS:
        raise InputError(f"{path} has more rows than the limit of {MAX_MEANINGS:,}")


def _read_delimited(path: Path, text: str, message_column: str) -> Sheet:
    stream = io.StringIO(text)
    header_line, delimiter, header = _find_header(path, stream, message_column)
    named = {place: name for place, name in enumerate(header) if not _INDEX_NAME.fullmatch(name)}
    _check_names(path, header_line, list(named.values()), message_column)
    width = max(named) + 1
    cells: list[str] = []
    lines: list[int] = []
    for line, row in islice(_rows(path, stream, delimiter, header_line), MAX_MEANINGS + 1):
        if len(row) != width and (len(row) < width or "".join(row[width:]).strip()):
            raise _fault(
                path, line, f"expected {width} cells, as on line {header_line}, got {len(row)}"
            )
        cells += row[:width]
        lines.append(line)
    _check_size(path, lines)
    columns = {name: list(map(str.strip, cells[place::width])) for place, name in named.items()}
    return Sheet(path, columns, lines)


def _find_header(path: Path, stream: io.StringIO, name: str) -> tuple[int, str, list[str]]:
    """Read past any title to the header; return its line, the delimiter and the column names."""
    for line, text in enumerate(islice(stream, MAX_HEADER_LINE), start=1):
        for delimiter in _DELIMITERS:
            try:
                row = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
            except csv.Error:
                continue
            header = [cell.strip() for cell in row]
            if name.casefold() in map(str.casefold, header) and sum(map(bool, header)) > 1:
                return line, delimiter, header
    first_line = stream.getvalue().lstrip()[:60].splitlines()[0]
    raise InputError(
        f"{path} has no header with a {name!r} column and a meaning column in its first "
        f"{MAX_HEADER_LINE} lines (it starts {first_line!r}): add one, or give --message_column"
    )


def _check_names(path: Path, line: int, names: Sequence[str], message_column: str) -> None:
    seen = set()
    for name in names:
        # Meanings may be called n and N, but it must be clear which column is the message.
        key = message_column if name.casefold() == message_column.casefold() else name
        if key in seen:
            raise _fault(path, line, f"two columns are named {name!r}")
        seen.add(key)


def _rows(
    path: Path, stream: io.StringIO, delimiter: str, header_line: int
) -> Iterator[tuple[int, list[str]]]:
    """Yield the rows that hold anything, each with its line."""
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = header_line + 1
    try:
        for row in reader:
            if "".join(row).strip():
                yield line, row
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        raise _fault(path, line, f"cannot read the row ({error}): check its quotes") from None


def _read_json_lines(path: Path, text: str, message_column: str) -> Sheet:
    columns: dict[str, list[str]] = {}
    lines: list[int] = []
    is_listed = False
    for line, record in islice(_records(path, text), MAX_MEANINGS + 1):
        cells: dict[str, str] = {}
        for name, value in record.items():
            if name.casefold() != message_column.casefold():
                cells.update(_flatten(name, value))
                continue
            if not lines:
                is_listed = isinstance(value, list)
            cells[name] = _message_text(path, line, value, is_listed)
        if not lines:
            _check_names(path, line, list(cells), message_column)
            columns = {name: [] for name in cells}
        if odd := sorted(cells.keys() ^ columns.keys()):
            raise _fault(path, line, f"only one of this line and line {lines[0]} has {odd[0]!r}")
        for name, cell in cells.items():
            columns[name].append(cell)
        lines.append(line)
    _check_size(path, lines)
    return Sheet(path, columns, lines, is_listed)


def _records(path: Path, text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    # Numbers stay as they were written, like the cells of any other table.
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)
    for line, source in enumerate(io.StringIO(text), start=1):
        if source.isspace():
            continue
        try:
            record = decoder.decode(source)
        except (json.JSONDecodeError, RecursionError) as error:
            reason = getattr(error, "msg", "nested too deeply")
            raise _fault(path, line, f"expected one JSON object on each line ({reason})") from None
        if not isinstance(record, dict):
            raise _fault(path, line, "expected one JSON object on each line")
        yield line, record


def _flatten(name: str, value: Any) -> Iterator[tuple[str, str]]:
    """Spread a list or an object over columns: `meaning.0`, `meaning.1`, ..."""
    if isinstance(value, list | dict):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _flatten(f"{name}.{key}", item)
    else:
        yield name, "" if value is None else str(value).strip()


def _message_text(path: Path, line: int, message: Any, is_listed: bool) -> str:
    if not isinstance(message, list if is_listed else str):
        form = "a list, like the first" if is_listed else "text, or a list on every line"
        raise _fault(path, line, f"expected the message to be {form}, got {message!r:.40}")
    if isinstance(message, str):
        return message.strip()
    if not all(isinstance(symbol, str) and len(symbol.split()) == 1 for symbol in message):
        raise _fault(path, line, "expected each symbol to be a number, or text without spaces")
    return " ".join(message)
