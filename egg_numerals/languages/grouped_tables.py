"""A table of several languages, with a column that says which language each row belongs to."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

import numpy as np

from egg_numerals.errors import InputError
from egg_numerals.languages.language import PAD, Language
from egg_numerals.languages.sheets import Sheet, read_sheet
from egg_numerals.languages.tables import from_sheet

MAX_LANGUAGES = 2_000


def read_languages(
    path: str | Path,
    group_by: str,
    *,
    meaning_columns: Sequence[str] = (),
    message_column: str = "message",
    symbols: str = "auto",
    encoding: str = "utf-8-sig",
) -> dict[str, Language]:
    """Read a table as `read_table` does, one language for each name in the column `group_by`."""
    sheet = read_sheet(Path(path), message_column, encoding)
    column = sheet.require(group_by)
    if column in map(sheet.find, (message_column, *meaning_columns)):
        raise InputError(f"cannot group by {column!r}: it is the message or a part of the meaning")
    rows_of: dict[str, list[int]] = {}
    for row, name in enumerate(sheet.columns[column]):
        rows_of.setdefault(name, []).append(row)
    _check_names(sheet, column, list(rows_of))
    others = {name: cells for name, cells in sheet.columns.items() if name != column}
    # Read as one, so that "12" is one symbol in every language or two in every language.
    whole = from_sheet(replace(sheet, columns=others), meaning_columns, message_column, symbols)
    return {name: _standing_alone(whole.take(np.array(rows))) for name, rows in rows_of.items()}


def _check_names(sheet: Sheet, column: str, names: Sequence[str]) -> None:
    if "" in names:
        raise sheet.fault(column, "", "is empty: every row needs the name of its language")
    if len(names) > MAX_LANGUAGES:
        raise InputError(
            f"{sheet.path}: column {column!r} names {len(names):,} languages, "
            f"more than the limit of {MAX_LANGUAGES:,}"
        )
    # A slip in typing a name would quietly take rows away from its language.
    spellings: dict[str, str] = {}
    for name in names:
        first = spellings.setdefault(normalize("NFKC", name).casefold().rstrip("."), name)
        if first != name:
            raise sheet.fault(column, name, f"is nearly {first!r}: spell both alike, or rename one")


def _standing_alone(language: Language) -> Language:
    """Drop the symbols and the padding that only the table's other languages need."""
    messages = language.messages[:, : language.lengths.max()]
    used = np.unique(messages[messages != PAD])
    renumbered = np.where(messages == PAD, PAD, np.searchsorted(used, messages))
    return replace(language, messages=renumbered, symbols=tuple(language.symbols[i] for i in used))
