"""A language as a table: one column for each kind, then `message`, then perhaps `split`."""

import csv
import math
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from egg_numerals.errors import InputError
from egg_numerals.files import inert, replacing
from egg_numerals.languages.encoding import MAX_MESSAGE_LENGTH, encode_sequences, split_symbols
from egg_numerals.languages.language import Language
from egg_numerals.languages.sheets import Sheet, read_sheet

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
# Such as 1,5 or 1 000 or 50% or $3: numbers to a person, so their column is not passed over.
_FORMATTED_NUMBER = re.compile(r"\W{0,2}\d[\d\s.,'\u2019]*([eE][+-]?\d+)?\W{0,2}")
_ROWS_PER_WRITE = 50_000


def read_table(
    path: str | Path,
    *,
    meaning_columns: Sequence[str] = (),
    message_column: str = "message",
    symbols: str = "auto",
    encoding: str = "utf-8-sig",
) -> Language:
    """Read a CSV, TSV or JSON Lines file. The meaning is its numeric columns, or those named.

    `symbols` is "spaces", "characters", or "auto": characters only where no message has a space
    and the file is not a run's own language.csv.
    """
    sheet = read_sheet(Path(path), message_column, encoding)
    return from_sheet(sheet, meaning_columns, message_column, symbols)


def from_sheet(
    sheet: Sheet,
    meaning_columns: Sequence[str] = (),
    message_column: str = "message",
    symbols: str = "auto",
) -> Language:
    """Turn a file's cells into a language, as `read_table` describes."""
    message_column = sheet.require(message_column)
    split_column = sheet.find("split")
    others = [name for name in sheet.columns if name not in (message_column, split_column)]
    kinds = _named_kinds(sheet, meaning_columns) or _numeric_kinds(sheet, others)
    if symbols == "auto" and (sheet.has_listed_messages or _is_run_language(sheet.path)):
        symbols = "spaces"
    texts = sheet.columns[message_column]
    messages = split_symbols(texts, symbols)
    if len(longest := max(messages, key=len)) > MAX_MESSAGE_LENGTH:
        problem = f"has more symbols than the limit of {MAX_MESSAGE_LENGTH:,}"
        raise sheet.fault(message_column, texts[messages.index(longest)], problem)
    ids, spellings = encode_sequences(messages)
    splits = None if split_column is None else np.array(sheet.columns[split_column])
    return Language(np.stack(list(kinds.values()), axis=1), ids, spellings, tuple(kinds), splits)


def write_table(language: Language, path: str | Path) -> None:
    """Write a language as CSV, with its symbols separated by spaces."""
    for symbol in language.symbols:
        if symbol.split() != [symbol]:
            raise InputError(f"cannot write the symbol {symbol!r}: spaces separate the symbols")
    header = [*language.kinds, "message", *([] if language.splits is None else ["split"])]
    with replacing(Path(path)) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(inert, header))
        for start in range(0, len(language), _ROWS_PER_WRITE):
            rows = np.arange(start, min(start + _ROWS_PER_WRITE, len(language)))
            writer.writerows(zip(*_columns(language.take(rows)), strict=True))


def _columns(language: Language) -> Iterator[list]:
    for column in language.meanings.T:
        yield _cells(column)
    yield list(map(inert, language.spelled()))
    if language.splits is not None:
        yield _cells(language.splits)


def _cells(column: NDArray) -> list[str]:
    values, places = np.unique(column * 1 if column.dtype == bool else column, return_inverse=True)
    return np.array([str(inert(value)) for value in values.tolist()], object)[places].tolist()


def _is_run_language(path: Path) -> bool:
    path = path.resolve()
    return path.name == "language.csv" and path.with_name("config.json").is_file()


def _named_kinds(sheet: Sheet, names: Sequence[str]) -> dict[str, NDArray]:
    """Read the named columns. One without any number holds categories, such as colours."""
    kinds = {}
    for name in chain.from_iterable(map(sheet.expand, names)):
        cells = sheet.columns[name]
        if "" in cells:
            raise sheet.fault(name, "", "is empty")
        kinds[name] = _numbers(sheet, name) if _has_numbers(cells) else np.array(cells)
    return kinds


def _numeric_kinds(sheet: Sheet, names: Sequence[str]) -> dict[str, NDArray]:
    kinds = {name: _numbers(sheet, name) for name in names if _has_numbers(sheet.columns[name])}
    if not kinds:
        raise InputError(
            f"{sheet.path} has no numeric column to be the meaning: "
            f"choose from {list(names)} with --meaning_columns"
        )
    return kinds


def _has_numbers(cells: Sequence[str]) -> bool:
    return any(map(_FORMATTED_NUMBER.fullmatch, set(cells)))


def _numbers(sheet: Sheet, name: str) -> NDArray:
    cells = sheet.columns[name]
    value_of = {}
    for cell in dict.fromkeys(cells):
        if not _NUMBER.fullmatch(cell) or not math.isfinite(float(cell)):
            is_formatted = _FORMATTED_NUMBER.fullmatch(cell)
            problem = "is not a plain number like 1234.5" if is_formatted else "is not a number"
            raise sheet.fault(
                name, cell, f"{problem}: mend it, or leave the column out with --meaning_columns"
            )
        value_of[cell] = float(cell)
    values = np.fromiter(map(value_of.__getitem__, cells), np.float64, len(cells))
    is_whole = all(value.is_integer() and abs(value) <= 2**53 for value in value_of.values())
    return values.astype(np.int64) if is_whole else values
