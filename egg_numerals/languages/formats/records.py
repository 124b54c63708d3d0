"""JSON and JSON Lines, in the shapes that pandas and people write."""

import io
import json
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

from egg_numerals.errors import InputError
from egg_numerals.languages.cells import Cell, Integer, RawTable
from egg_numerals.languages.formats.contents import check_rows, fault
from egg_numerals.languages.formats.layout import Layout, check_names


def read_json(path: Path, text: str, layout: Layout) -> RawTable:
    unit, records = _json_records(path, text, layout)
    columns: dict[str, list[Cell]] = {}
    places: list[int] = []
    are_objects = set()
    for place, record in records:
        are_objects.add(isinstance(record, dict))
        if len(are_objects) > 1:
            raise fault(path, place, "expected an object here and above, or in neither place", unit)
        if isinstance(record, list) and layout.no_header:
            record = dict(enumerate(record, 1))
        elif isinstance(record, list) and _has_columns(record):
            problem = "this list is no message: if its items are columns, give --no_header"
            raise fault(path, place, problem, unit)
        elif not isinstance(record, dict):
            record = {layout.message_column or "message": record}
        cells = dict(_json_cells(record))
        if not places:
            check_names(path, place, list(cells), layout, unit)
        for name in cells:
            if name not in columns:
                if places and name.casefold() in layout.message_names:
                    raise fault(path, places[0], f"there is no {name!r} here", unit)
                columns[name] = [""] * len(places)
        for name, column in columns.items():
            cell = cells.get(name)
            if name.casefold() in layout.message_names and cell is None:
                raise fault(path, place, f"there is no {name!r} here", unit)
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
            raise fault(path, line, f"this is not JSON ({reason})") from None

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
