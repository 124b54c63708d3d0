"""Spreadsheets in the .xlsx format."""

import unicodedata
import warnings
from itertools import islice
from pathlib import Path
from typing import Any

lazy from openpyxl import load_workbook

from egg_numerals.errors import InputError
from egg_numerals.languages.cells import RawTable
from egg_numerals.languages.formats.contents import check_unpacked_size, fault
from egg_numerals.languages.formats.layout import (
    MAX_HEADER_LINE,
    Layout,
    Rows,
    header_in,
    lack_of_header,
    tabulate,
)


def read_workbook(path: Path, layout: Layout) -> RawTable:
    if path.suffix.lower() in (".xls", ".ods"):
        raise InputError(f"{path} is a kind of workbook that is not read: save it as .xlsx or CSV")
    check_unpacked_size(path)

    try:
        with path.open("rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # About styles and extensions, which we do not read.
            values, written = (load_workbook(file, True, data_only=own) for own in (True, False))
            name, n_above = _find_sheet(path, values, layout)
            rows = _sheet_rows(path, values[name], written[name], n_above)
            return tabulate(path, rows, layout, "row")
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
        elif header := header_in(start, layout):
            found[name] = header[1]
    if not found:
        raise lack_of_header(path, layout, f"its sheets are {names}")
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
            raise fault(path, line, "a formula has no stored result: open and save it", "row")
        cells = [unicodedata.normalize("NFC", "" if own is None else str(own)) for own in row]
        width = width or len(cells)
        yield line, cells + [""] * (width - len(cells))
