"""Which of a table's columns are the meaning, and what their cells hold."""

import math
import re
import shlex
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from egg_numerals.errors import InputError
from egg_numerals.languages.cells import MISSING, NUMBER, Cell, RawTable, flattened, listed
from egg_numerals.languages.grouping import joint_ids, row_ids
from egg_numerals.languages.language import Language
from egg_numerals.languages.one_hot import decode_one_hot

# Several values of one of these may mean several languages.
_OF_LANGUAGES = (
    "epoch|generation|gen|seed|run|chain|language|speaker|sender|agent|participant|subject|model"
    "|condition|lang|pair"
)
_BOOKKEEPING = re.compile(
    rf"(random_)?({_OF_LANGUAGES})(_?(id|idx|no|number|name))?|level_0|unnamed:[_\d]+|ix|i|_?#_?|no|uuid|split|mode"
    r"|(sample|row|trial|example|episode|batch|game|round|message|msg)_?(id|idx|index|no|number)"
    r"|id|idx|index|row|trial|episode|batch|round|(global_)?steps?|iter(ation)?|lr|date|timestamp"
    r"|(\w+_)?(loss|acc|accuracy|reward|entropy|prob|probs|logprob|logits)(_\w+)?|(is_)?correct"
    r"|success|score|notes?|comments?|remarks?|source|pred|predicted|prediction|guess|rt"
    r"|(receiver|listener)\w*|(message|msg)_?len(gth)?|(output|pred|predicted)_\w+|vocab_size|max_len"
)
# These are the meaning only where nothing else is.
_SECONDARY = re.compile(r"labels?|outputs?|length|distractors?|candidates?")
_MEANING_NAMES = ("meaning", "meanings", "sender_input")
# Such as 1,5 or 1 000 or 50% or $3: numbers to a person, so their column is not one of categories.
_FORMATTED_NUMBER = re.compile(r"\W{0,2}\d[\d\s.,'\u2019]*([eE][+-]?\d+)?\W{0,2}")
_BARE_VECTOR = re.compile(rf"{NUMBER.pattern}((\s*[,;|_]\s*|\s+|(?<=\d)-){NUMBER.pattern})+")
_WITH_COMMA_OR_THOUSANDS = re.compile(r"-?\d+,\d+|-?\d{1,3}([\s,.]\d{3})+([.,]\d+)?")
_TOTAL = re.compile(r"(grand |sub-?)?totals?:?|sum|mean|average", re.IGNORECASE)
_TRUTH = {"true": 1, "false": 0}
_NEARLY_ALL, _MIN_ROWS = 0.9, 6


@dataclass(frozen=True)
class Column:
    """One column of the file, which gives one kind or, if its cells are vectors, several."""

    name: str
    kinds: dict[str, NDArray]
    is_text: bool = False
    is_vector: bool = False

    @property
    def ids(self) -> NDArray:
        return _meaning_ids([self])


def meanings_in(
    table: RawTable, named: Sequence[str], others: Sequence[str], keep_one_hot: bool
) -> tuple[dict[str, NDArray], list[str]]:
    """Return the kinds in the `named` columns, or else in the best of `others`, and the rest."""
    if named:
        names = [own for name in named for own in _spread(table, name)]
        columns = [_read(table, name) for name in dict.fromkeys(names)]
    else:
        columns = _choose(table, others)
    for column in columns:
        if column.is_text:
            _check_categories(table, column.name)
    used = {column.name for column in columns}
    return _kinds(columns, keep_one_hot), [name for name in others if name not in used]


def check_left_out(table: RawTable, language: Language, used: Sequence[str]) -> None:
    """Refuse a table in which a column that was left out decides between a meaning's messages."""
    meanings, messages = row_ids(language.meanings), row_ids(language.messages)

    def explains(ids: NDArray) -> bool:
        return bool(joint_ids(ids, messages).max() == ids.max())

    if not language.left_out or explains(meanings):
        return
    columns = {
        name: row_ids(np.array([*map(str, table.columns[name])])) for name in language.left_out
    }
    few = {name: ids for name, ids in columns.items() if 0 < ids.max() < len(ids) / 2}
    pattern = rf"(random_)?({_OF_LANGUAGES})(_?(id|idx|no|number|name))?"
    suspects = [
        name
        for name, ids in few.items()
        if (both := joint_ids(meanings, ids)).max() > meanings.max()
        and (re.fullmatch(pattern, _plain(name)) or explains(both))
    ]
    if suspects and used:
        theirs, ours = (",".join(own) for own in (suspects, used))
        raise InputError(
            f"{table.path}: meanings come again for another {suspects[0]!r}, with other messages: "
            f"give --group_by {shlex.quote(theirs)} for a language each, --meaning_columns "
            f"{shlex.quote(ours)} for one, or --meaning_columns {shlex.quote(f'{theirs},{ours}')} "
            "if that is part of the meaning"
        )


def _plain(name: str) -> str:
    return re.sub(r"[\s./-]+", "_", name.casefold()).strip("_")


def _spread(table: RawTable, name: str) -> list[str]:
    """Return the columns that a JSON object was spread over, or else that column."""
    parts = [column for column in table.columns if column.startswith(f"{name}.")]
    return parts if parts and name not in table.columns else [table.require(name)]


def _choose(table: RawTable, others: Sequence[str]) -> list[Column]:
    declared = [name for name in others if name.casefold().partition(".")[0] in _MEANING_NAMES]
    if declared:
        columns = [_read(table, name) for name in declared]
        if len(columns) > 1 or not columns[0].is_text:
            return columns
    names = [name for name in others if not _BOOKKEEPING.fullmatch(_plain(name))]
    names = [name for name in names if not _SECONDARY.fullmatch(_plain(name))] or names
    columns = [_read(table, name) for name in names if any(table.columns[name])]
    n_rows = len(table.places)
    n_values = {column.name: int(column.ids.max()) + 1 for column in columns}
    varied = [own for own in columns if n_values[own.name] >= max(_NEARLY_ALL * n_rows, _MIN_ROWS)]

    # Text counts only where it tells rows apart, and text with few values has the first turn.
    chosen = [own for own in columns if not own.is_text]
    texts = [own for own in columns if own.is_text and n_values[own.name] > 1]
    full = [own for own in texts if "" not in table.columns[own.name]]
    turns = [own for own in full if own.name not in _names(varied)], full, texts
    for turn in turns:
        added = [own for own in turn if own.name not in _names(chosen)]
        if _n_meanings([*chosen, *added]) > _n_meanings(chosen):
            chosen += added

    few = [own for own in columns if 1 < n_values[own.name] <= n_rows / 2]
    few = [own for own in few if not own.is_text or own.name in _names(full)]
    suspects = [own for own in varied if own.name in _names(chosen)]
    if suspects and few:
        raise _ambiguous(table, f"{suspects[0].name!r} differs in nearly every row", few, suspects)
    # In a sample of a large space, the numbers tell the rows apart by luck.
    unused = [own for own in few if own.name not in _names(chosen)]
    n_possible = math.prod(int(row_ids(own).max()) + 1 for c in chosen for own in c.kinds.values())
    if unused and n_possible > 2 * _n_meanings(chosen):
        why = f"the rows are a sample, which the numbers tell apart without {unused[0].name!r}"
        raise _ambiguous(table, why, chosen, unused)
    if len(suspects) > 1 and any(own.is_vector or own.is_text for own in suspects):
        raise _ambiguous(
            table, "each of several columns tells the rows apart", suspects[:1], suspects[1:]
        )
    return [own for own in columns if own.name in _names(chosen)]


def _names(columns: Sequence[Column]) -> list[str]:
    return [column.name for column in columns]


def _ambiguous(table: RawTable, why: str, some: list[Column], rest: list[Column]) -> InputError:
    choices = (",".join(_names(own)) for own in (some, rest, some + rest))
    flags = [f"--meaning_columns {shlex.quote(own)}" for own in choices]
    return InputError(
        f"{table.path}: {why}, so it is not clear what the meaning is: "
        f"give {flags[0]}, {flags[1]} or {flags[2]}"
    )


def _meaning_ids(columns: Sequence[Column]) -> NDArray:
    kinds = [row_ids(values) for column in columns for values in column.kinds.values()]
    return row_ids(np.stack(kinds, axis=1))


def _n_meanings(columns: Sequence[Column]) -> int:
    return int(_meaning_ids(columns).max()) + 1 if columns else 1


def _read(table: RawTable, name: str) -> Column:
    cells = table.columns[name]
    distinct = list(dict.fromkeys(cells))
    present = [cell for cell in distinct if str(cell).casefold() not in MISSING]
    vectors = {cell: _vector(cell) for cell in present[:50]}
    if 2 * sum(own is not None for own in vectors.values()) > len(vectors) or _are_bits(distinct):
        return _read_vectors(table, name, distinct)
    texts = [cell for cell in distinct if isinstance(cell, str)]
    if len(texts) < len(distinct):
        raise table.fault(name, next(own for own in distinct if own not in texts), "is a list")
    values, is_text = _values(table, name, texts, texts)
    return Column(name, {name: values[_places(cells, distinct)]}, is_text)


def _are_bits(cells: Sequence[Cell]) -> bool:
    """Strings such as 0110 are vectors: no number is written with a leading zero and no 2."""
    is_each = all(isinstance(cell, str) and re.fullmatch("[01]{3,}", cell) for cell in cells)
    return is_each and len(set(map(len, cells))) == 1 and any(cell[0] == "0" for cell in cells)


def _vector(cell: Cell) -> list[str] | None:
    if (items := listed(cell)) is not None:
        return [item.strip() for item in flattened(items)]
    text = str(cell)
    if _BARE_VECTOR.fullmatch(text) and not _WITH_COMMA_OR_THOUSANDS.fullmatch(text):
        return re.split(r"\s*[,;|_]\s*|\s+|(?<=\d)-", text)
    return None


def _read_vectors(table: RawTable, name: str, distinct: list[Cell]) -> Column:
    vectors = list(map(list, distinct)) if _are_bits(distinct) else list(map(_vector, distinct))
    width = next(len(own) for own in vectors if own is not None)
    for cell, own in zip(distinct, vectors, strict=True):
        if own is None or len(own) != width or not own or "..." in own or "" in own:
            raise table.fault(name, cell, f"is not a whole vector of {width} values, like others")
    places, whole = _places(table.columns[name], distinct), [own or [] for own in vectors]
    kinds = {}
    for number, texts in enumerate(zip(*whole, strict=True)):
        values, _ = _values(table, name, list(texts), distinct)
        if values.dtype.kind == "U":
            table.check_spellings(name, list(zip(texts, distinct, strict=True)))
        kinds[f"{name}.{number}"] = values[places]
    return Column(name, kinds, is_vector=True)


def _places(cells: Sequence[Cell], distinct: Sequence[Cell]) -> NDArray:
    place_of = {cell: place for place, cell in enumerate(distinct)}
    return np.fromiter(map(place_of.__getitem__, cells), np.int64, len(cells))


def _values(
    table: RawTable, name: str, texts: list[str], cells: Sequence[Cell]
) -> tuple[NDArray, bool]:
    """Read `texts`, which come from `cells`, as numbers, truth values or categories."""
    present = [text for text in dict.fromkeys(texts) if text.casefold() not in MISSING]
    if all(text.casefold() in _TRUTH for text in texts):
        return np.array([_TRUTH[text.casefold()] for text in texts]), True
    if not present or 2 * sum(bool(_FORMATTED_NUMBER.fullmatch(t)) for t in present) < len(present):
        return np.array(texts), True
    for text, cell in zip(texts, cells, strict=True):
        if not NUMBER.fullmatch(text) or not math.isfinite(float(text)):
            is_formatted = _FORMATTED_NUMBER.fullmatch(text)
            problem = (
                "is not a plain number like 1234.5, or a vector like [0, 1]"
                if is_formatted
                else "is not a number"
            )
            advice = "mend it, or leave the column out with --meaning_columns"
            raise table.fault(name, cell, f"{problem}: {advice}")
    values = np.array(texts, dtype=np.float64)
    is_whole = ((values % 1 == 0) & (np.abs(values) <= 2**53)).all()
    return values.astype(np.int64) if is_whole else values, False


def _check_categories(table: RawTable, name: str) -> None:
    if "" in table.columns[name]:
        raise table.fault(name, "", "is empty: fill it in, or give --meaning_columns")
    last = table.columns[name][-1]
    if _TOTAL.fullmatch(str(last)) and table.columns[name].count(last) == 1:
        raise table.fault(name, last, "seems to sum up the rows above: delete that row")
    if not all(str(cell).casefold() in _TRUTH for cell in set(table.columns[name])):
        table.check_spellings(name)


def _stem(column: Column, columns: Sequence[Column]) -> str:
    """Return the shortest start of the name, up to a mark, that only a one-hot block shares."""
    for mark in re.finditer(r"[_.=]", column.name):
        family = [own for own in columns if own.name.startswith(column.name[: mark.end()])]
        values = [values for own in family for values in own.kinds.values()]
        if all(own.dtype.kind == "i" for own in values) and (np.sum(values, axis=0) == 1).all():
            return column.name[: mark.start()]
    return column.name


def _kinds(columns: Sequence[Column], keep_one_hot: bool) -> dict[str, NDArray]:
    """Decode each vector of one-hot blocks, and each family of columns such as `colour_red`."""
    families: dict[str, dict[str, NDArray]] = defaultdict(dict)
    for column in columns:
        families[column.name if column.is_vector else _stem(column, columns)] |= column.kinds
    kinds: dict[str, NDArray] = {}
    for stem, family in families.items():
        decoded = None if keep_one_hot else decode_one_hot(np.stack(list(family.values()), axis=1))
        if decoded is None:
            kinds |= family
        elif decoded.shape[1] > 1:
            kinds |= {f"{stem}.{number}": values for number, values in enumerate(decoded.T)}
        else:
            labels = [name[len(stem) + 1 :] for name in family]
            are_numbers = all(map(str.isdecimal, labels))
            kinds[stem] = np.array(labels).astype(np.int64 if are_numbers else str)[decoded[:, 0]]
    return kinds
