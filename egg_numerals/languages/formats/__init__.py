"""From a file to its cells: CSV and its kin, JSON, JSON Lines and workbooks, packed or not."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from egg_numerals.errors import InputError
from egg_numerals.languages.cells import RawTable
from egg_numerals.languages.formats.contents import UNPACKERS, check_bytes, read_text
from egg_numerals.languages.formats.delimited import read_delimited
from egg_numerals.languages.formats.layout import Layout
from egg_numerals.languages.formats.records import read_json
from egg_numerals.languages.formats.workbooks import read_workbook

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_UNREAD_SUFFIXES = (".npy", ".pkl", ".pickle", ".parquet", ".feather", ".h5", ".mat", ".rds")


def read_cells(path: Path, layout: Layout) -> RawTable:
    suffix = path.suffix.lower()
    if layout.sheet and suffix not in WORKBOOK_SUFFIXES:
        raise InputError(f"--sheet does not apply: {path} is not a workbook")
    if suffix in _UNREAD_SUFFIXES:
        raise InputError(f"{path} is of a kind that is not read: save it as CSV, JSON or .npz")
    if suffix in WORKBOOK_SUFFIXES:
        table = read_workbook(path, layout)
    elif (Path(path.stem).suffix.lower() if suffix in UNPACKERS else suffix) in _JSON_SUFFIXES:
        table = read_json(path, read_text(path, layout.encoding), layout)
    else:
        table = read_delimited(path, read_text(path, layout.encoding), layout)
    if not table.places:
        raise InputError(f"{path} has no rows")
    return table


def read_matrix(path: Path) -> NDArray:
    """Read numbers from a .npy file, or from a table with no header."""
    try:
        if path.suffix.lower() == ".npy":
            check_bytes(path, path.stat().st_size)
            return np.load(path, allow_pickle=False)
        rows = read_text(path, "utf-8-sig").replace(",", " ").replace(";", " ").splitlines()
        return np.loadtxt(rows, ndmin=2)
    except (ValueError, EOFError, MemoryError) as error:
        raise InputError(f"{path} is not a matrix of plain numbers: {error}") from None
