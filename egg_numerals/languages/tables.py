"""A language as a table: columns for the meaning, one for the `message`, perhaps a `split`."""

import csv
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from egg_numerals.errors import InputError
from egg_numerals.files import inert, replacing
from egg_numerals.languages.arrays import read_arrays
from egg_numerals.languages.cells import MISSING, Cell, Integer, RawTable
from egg_numerals.languages.columns import check_left_out, meanings_in
from egg_numerals.languages.encoding import MAX_MESSAGE_LENGTH, encode_sequences
from egg_numerals.languages.formats import read_cells
from egg_numerals.languages.formats.layout import Layout
from egg_numerals.languages.language import PAD, Language
from egg_numerals.languages.one_hot import decode_one_hot
from egg_numerals.languages.splitting import Splitter, Unclear
from egg_numerals.meanings import kind_names

MAX_LANGUAGES = 2_000

_ROWS_PER_WRITE = 50_000
_ENOUGH_TO_TELL = 8  # Rows that all end in 0 by chance are fewer than this.


@dataclass(frozen=True)
class TableOptions(Layout):
    """How to read a table. docs/analyze.md describes each as the flag of the same name."""

    meaning_columns: Sequence[str] = ()
    symbols: str = "auto"
    separator: str = ""
    end_symbol: str | int | None = None
    fixed_length: bool = False
    keep_one_hot: bool = False


def read_table(path: str | Path, **keywords: Any) -> Language:
    """Read a language from a file, with the keywords of `TableOptions`.

    A file that could be read in two ways is refused, with the option that chooses each.
    """
    path, options = Path(path), TableOptions(**keywords)
    if path.suffix.lower() == ".npz":
        splitter, named = Splitter(options.symbols, options.separator), options.meaning_columns
        return _ended(
            read_arrays(path, named, options, splitter, options.keep_one_hot), path, options
        )
    return _read(read_cells(path, options), options, None)[""]


def read_languages(path: str | Path, group_by: str, **keywords: Any) -> dict[str, Language]:
    """Read a table as `read_table` does, one language for each name in the column `group_by`."""
    path, options = Path(path), TableOptions(**keywords)
    if path.suffix.lower() == ".npz":
        raise InputError(f"--group_by does not apply: {path} is not a table")
    table = read_cells(path, options)
    if table.find(group_by) or "," not in group_by:
        return _read(table, options, table.require(group_by))
    parts = {table.require(name.strip()) for name in group_by.split(",")}
    rows = zip(*(cells for name, cells in table.columns.items() if name in parts), strict=True)
    columns = {name: cells for name, cells in table.columns.items() if name not in parts}
    columns[group_by] = [", ".join(map(str, row)) for row in rows]
    return _read(replace(table, columns=columns), options, group_by)


def _read(table: RawTable, options: TableOptions, group_by: str | None) -> dict[str, Language]:
    said = _message_columns(table, options)
    if group_by in (*said, *map(table.find, options.meaning_columns)) and group_by:
        raise InputError(f"cannot group by {group_by!r}: it is the message or part of the meaning")
    split_column = table.find("split")
    others = [name for name in table.columns if name not in (*said, split_column, group_by)]
    is_ours = list(table.columns) == [*kind_names(len(table.columns) - 2), "message", "split"]
    if is_ours and _is_in_a_run(table.path):
        options = replace(options, fixed_length=True, keep_one_hot=True)
        options = replace(options, meaning_columns=options.meaning_columns or others)
        if options.symbols == "auto" and not options.separator:
            options = replace(options, symbols="spaces")
    if len(said) > 1:  # A symbol in each.
        rows = zip(*(table.columns[name] for name in said), strict=True)
        joined: list = [
            tuple(own for own in row if str(own).casefold() not in MISSING) for row in rows
        ]
        table = replace(table, columns=table.columns | {said[0]: joined})
    groups = _groups(table, group_by)
    named = options.meaning_columns
    kinds, left_out = meanings_in(table, named, others, options.keep_one_hot)
    meanings, names = _as_meanings(kinds, len(table.places), options.keep_one_hot)
    splits = None if split_column is None else np.array(list(map(str, table.columns[split_column])))
    among_words = len(groups) > 1 and _has_words(table.columns[said[0]])
    digits = (
        "ids" if is_ours or among_words or isinstance(table.columns[said[0]][0], Integer) else ""
    )
    splitter = Splitter(options.symbols, options.separator, digits, among_words)

    languages = {}
    for name, rows_of in groups.items():
        own = table if group_by is None else table.take(rows_of)
        ids, symbols = _messages(own, said[0], splitter)
        parts = None if splits is None else splits[rows_of]
        language = Language(meanings[rows_of], ids, symbols, names, parts, tuple(left_out))
        languages[name] = _ended(language, table.path, options)
        if not named:
            check_left_out(own, languages[name], [used for used in others if used not in left_out])
    return languages


def _message_columns(table: RawTable, options: TableOptions) -> list[str]:
    if name := options.message_column:
        names = [name] if table.find(name) else name.split(",")
        return [table.require(own.strip()) for own in names]
    if options.no_header and not table.find("message"):
        return list(table.columns)[-1:]
    if found := table.find("message") or table.find("messages"):
        return [found]
    raise InputError(
        f"{table.path} has no 'message', only {list(table.columns)[:20]}: give --message_column"
    )


def _is_in_a_run(path: Path) -> bool:
    path = path.resolve()
    run = path.parents[2] if path.parent.parent.name == "generations" else path.parent
    return path.name == "language.csv" and (run / "config.json").is_file()


def _has_words(cells: Sequence[Cell]) -> bool:
    return any(isinstance(cell, str) and re.search(r"\w\w \w|\w \w\w", cell) for cell in cells)


def _groups(table: RawTable, column: str | None) -> dict[str, Any]:
    if column is None:
        return {"": slice(None)}
    rows_of: dict[str, list[int]] = {}
    for row, name in enumerate(table.columns[column]):
        rows_of.setdefault(str(name), []).append(row)
    if "" in rows_of:
        raise table.fault(column, "", "is empty: every row needs the name of its language")
    if len(rows_of) > MAX_LANGUAGES:
        raise InputError(
            f"{table.path}: column {column!r} names {len(rows_of):,} languages, "
            f"more than the limit of {MAX_LANGUAGES:,}"
        )
    table.check_spellings(column)
    return rows_of


def _as_meanings(
    kinds: dict[str, NDArray], n_rows: int, keep_one_hot: bool
) -> tuple[NDArray, tuple[str, ...]]:
    meanings = np.stack(list(kinds.values()), axis=1) if kinds else np.empty((n_rows, 0))
    decoded = None if keep_one_hot else decode_one_hot(meanings)
    return (meanings, tuple(kinds)) if decoded is None else (decoded, kind_names(decoded.shape[1]))


def _messages(table: RawTable, column: str, splitter: Splitter) -> tuple[NDArray, tuple[str, ...]]:
    cells = table.columns[column]
    try:
        messages = splitter.split(cells)
    except Unclear as unclear:
        raise table.fault(column, unclear.cell, unclear.problem) from None
    if len(longest := max(messages, key=len)) > MAX_MESSAGE_LENGTH:
        problem = f"has more symbols than the limit of {MAX_MESSAGE_LENGTH:,}"
        raise table.fault(column, cells[messages.index(longest)], problem)
    return encode_sequences(messages)


def _ended(language: Language, path: Path, options: TableOptions) -> Language:
    """Cut messages at the end symbol, and refuse those that may have EGG's without saying so."""
    if options.end_symbol is not None:
        return language.cut_at(options.end_symbol)
    ids = language.messages
    if not options.fixed_length and len(ids) >= _ENOUGH_TO_TELL and language.symbols[:1] == ("0",):
        is_zero = ids == 0
        is_appended = ids.shape[1] > 1 and is_zero[:, -1].all() and is_zero[:, :-1].any()
        is_trailing = ids.shape[1] > 2 and (is_zero[:, :-1] <= is_zero[:, 1:]).all()
        if is_appended or (is_trailing and is_zero[:, -2].mean() > 0.2):
            raise InputError(
                f"{path}: the messages end in 0 as EGG's do, or are padded with it: give "
                "--end_symbol 0 if it ends a message, or --fixed_length if it is a symbol"
            )
    return language


def write_table(language: Language, path: str | Path) -> None:
    """Write a language as CSV, with spaces between its symbols, or lists if those would mislead."""
    header = [*language.kinds, "message", *([] if language.splits is None else ["split"])]
    as_lists = _would_be_misread(language)
    with replacing(Path(path)) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(inert, header))
        for start in range(0, len(language), _ROWS_PER_WRITE):
            rows = np.arange(start, min(start + _ROWS_PER_WRITE, len(language)))
            writer.writerows(zip(*_columns(language.take(rows), as_lists), strict=True))


def _would_be_misread(language: Language) -> bool:
    are_numbers = all(map(str.isdecimal, language.symbols))
    is_a_runs = language.splits is not None and language.kinds == kind_names(len(language.kinds))
    if are_numbers and (is_a_runs or language.lengths.min(initial=2) > 1):
        return False
    with suppress(Unclear):
        return list(map(list, Splitter().split(language.spelled()))) != _symbol_lists(language)
    return True


def _symbol_lists(language: Language) -> list[list[str]]:
    return [[language.symbols[n] for n in row if n != PAD] for row in language.messages.tolist()]


def _columns(language: Language, as_lists: bool) -> Iterator[list]:
    for column in language.meanings.T:
        yield _cells(column)
    if as_lists:
        yield [json.dumps(symbols, ensure_ascii=False) for symbols in _symbol_lists(language)]
    else:
        yield list(map(inert, language.spelled()))
    if language.splits is not None:
        yield _cells(language.splits)


def _cells(column: NDArray) -> list[str]:
    values, places = np.unique(column * 1 if column.dtype == bool else column, return_inverse=True)
    return np.array([str(inert(value)) for value in values.tolist()], object)[places].tolist()
