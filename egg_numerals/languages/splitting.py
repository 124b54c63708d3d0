"""How a column of messages divides into symbols, decided from the whole column."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice

from egg_numerals.errors import InputError
from egg_numerals.languages.cells import NUMBER, Cell, listed, shown

SYMBOL_RULES = ("auto", "spaces", "characters", "lists")

Message = Sequence[str]

_SEPARATORS = ",;|-"
_SEPARATORS_OF_NUMBERS = "_/:+."  # Between anything else, these may well be symbols.
_FEW = 0.25
_NEARLY_ALL = 0.9
_DATE = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d|\d\d:\d\d:\d\d\.\d+")
_MISSING = {"nan", "NaN", "None", "null", "NULL", "NA", "N/A", "n/a", "#N/A", "<NA>"}


class Unclear(InputError):
    """The column cannot be divided, or could be in two ways. `cell` shows why."""

    def __init__(self, cell: Cell, problem: str) -> None:
        super().__init__(f"the message {shown(cell)} {problem}")
        self.cell, self.problem = cell, problem


@dataclass(frozen=True)
class Splitter:
    """Follows the rule `symbols` or a `separator` if either is given, and else the column.

    `digits` says what bare digits are, where that is known: "characters", or "ids" if they may be.
    With `among_words`, other languages of the table have words of several characters.
    """

    symbols: str = "auto"
    separator: str = ""
    digits: str = ""
    among_words: bool = False

    def __post_init__(self) -> None:
        if self.symbols not in SYMBOL_RULES:
            rules = ", ".join(SYMBOL_RULES)
            raise InputError(f"unknown symbol rule {self.symbols!r}: choose from {rules}")
        if self.separator and self.symbols != "auto":
            raise InputError("--separator and --symbols both say how messages divide: give one")

    def split(self, cells: Sequence[Cell]) -> Sequence[Message]:
        texts = [cell for cell in cells if isinstance(cell, str)]
        if self.symbols == "lists" or len(texts) < len(cells):
            return _split_lists(cells)
        if self.separator:
            return _split_at(self.separator, texts)
        if self.symbols == "spaces":
            return [text.split() for text in texts]
        if self.symbols == "characters":
            return ["".join(text.split()) for text in texts]
        return _split_lists(texts) if _are_lists(texts) else self._split_text(texts)

    def _split_text(self, texts: Sequence[str]) -> Sequence[Message]:
        whole = "\n".join(text.replace("\n", " ") for text in texts if text)
        if date := _DATE.search(whole):
            raise Unclear(_holding(texts, date[0]), _WAS_A_DATE)
        if (mark := _find_separator(texts, whole)) is None:
            if control := re.search(r"[\0-\t\v-\x1f]", whole):
                problem = "holds a control character: mend it, or give --symbols characters"
                raise Unclear(_holding(texts, control[0]), problem)
            self._check_not_numbers(texts)
            _check_none_missing(texts)
            lengths = set(map(len, texts)) - {0}
            if (
                self.among_words
                and min(lengths, default=1) > 1
                and (len(lengths) > 1 or len(texts) < 8)
            ):
                raise Unclear(max(texts, key=len), _ONE_OR_MANY)
            return texts
        messages = _split_at(mark, texts)
        _check_agreement(texts, messages, _flag_for(mark))
        return messages

    def _check_not_numbers(self, texts: Sequence[str]) -> None:
        distinct = [text for text in dict.fromkeys(texts) if text]
        # Names such as w7 and w12 would read as decimal numerals, just as bare ids would.
        stem = re.sub(r"\d.*", "", distinct[0]) if len(distinct) > 2 else ""
        numbers = [text.removeprefix(stem) for text in distinct if text.startswith(stem)]
        are_numbers = len(numbers) == len(distinct) and all(map(NUMBER.fullmatch, numbers))
        if self.digits == "characters" or not are_numbers:
            return
        widths, longest = set(map(len, distinct)), max(distinct, key=len, default="")
        are_digits = all(map(str.isdecimal, distinct))
        has_leading_zero = are_digits and any(len(own) > 1 and own[0] == "0" for own in distinct)
        is_clear = has_leading_zero or (are_digits and len(widths) == 1 and self.digits != "ids")
        if len(longest) > 1 and not is_clear:
            raise Unclear(longest, _ONE_OR_MANY)


_ONE_OR_MANY = (
    "may be one symbol (give --symbols spaces), "
    "or one for each character (give --symbols characters)"
)
_WAS_A_DATE = "is a date, which a spreadsheet may have made of a message: enter it as text"


def _holding(texts: Sequence[str], part: str) -> str:
    return next(text for text in texts if part in text.replace("\n", " "))


def _flag_for(mark: str) -> str:
    return "--symbols spaces" if mark == " " else f"--separator={mark!r}"


def _split_at(marks: str, texts: Sequence[str]) -> list[list[str]]:
    """Any of the characters in `marks` parts two symbols."""
    if marks == " ":
        return [text.split() for text in texts]
    pattern = re.compile(f"[{re.escape(marks)}]")
    return [[own for part in pattern.split(text) if (own := part.strip())] for text in texts]


def _find_separator(texts: Sequence[str], whole: str) -> str | None:
    """A separator stands only between symbols, or after every last one."""

    def separates(mark: str) -> bool:
        if mark not in whole:
            return False
        own = re.escape(mark)
        is_trailing = whole.endswith(mark) and not re.search(rf"[^{own}\n]\n", whole)
        at_an_end = "" if is_trailing else rf"|{own}$"
        as_a_sign = r"|\s-\d" if mark == "-" else ""
        return not re.search(rf"^{own}|{own}\s*{own}{at_an_end}{as_a_sign}", whole, re.MULTILINE)

    if re.fullmatch(r"[-\d,;|\s]*", whole) and re.search(r"[,;|]\s*-\d", whole):
        marks = [mark for mark in ",;|" if separates(mark)]  # The dashes are signs.
    else:
        marks = [mark for mark in _SEPARATORS if separates(mark)]
    bare = re.sub(rf" *([{re.escape(''.join(marks))}]) *", r"\1", whole) if marks else whole
    if re.search(r"[^\S\n]", bare):
        marks.append(" ")
    if len(marks) > 1:
        cell = _holding(texts, marks[0])
        flags = ", ".join(map(_flag_for, marks))
        raise Unclear(
            cell, f"leaves open what parts symbols: give {flags} or {_flag_for(''.join(marks))}"
        )
    if marks:
        return marks[0]
    for mark in filter(separates, _SEPARATORS_OF_NUMBERS):
        if all(map(NUMBER.fullmatch, whole.split("\n"))):
            return None
        if not re.fullmatch(rf"[\d\n{re.escape(mark)}]*", whole):
            if sum(mark in text for text in texts) < max(3, len(texts) / 2):
                continue
            flags = f"{_flag_for(mark)}, --symbols characters or, for one symbol, --symbols spaces"
            cell = _holding(texts, mark)
            raise Unclear(cell, f"may have {mark!r} as a symbol or between symbols: give {flags}")
        return mark
    return None


def _check_agreement(texts: Sequence[str], messages: Sequence[Message], flag: str) -> None:
    """Name the rows that have a stray separator, or that lack one."""
    distinct = {text: own for text, own in zip(texts, messages, strict=True) if own}
    _check_none_missing(list(distinct))
    parted = [text for text, own in distinct.items() if len(own) > 1]
    whole = [text for text, own in distinct.items() if len(own) == 1 and len(own[0]) > 1]
    flags = f"mend it, or give {flag} or --symbols characters"
    if parted and len(parted) < _FEW * len(whole):
        problem = f"is divided, as only {len(parted)} of {len(distinct)} messages are"
        raise Unclear(parted[0], f"{problem}: {flags}")
    if whole and parted:
        symbols = set(chain.from_iterable(map(distinct.__getitem__, parted)))
        joined = [text for text in whole if set(text) <= symbols]
        if max(map(len, symbols)) == 1 and len(joined) == len(whole) and len(parted) > 2:
            raise Unclear(joined[0], f"is not divided, though its characters are symbols: {flags}")
    usual, times = Counter(map(len, distinct.values())).most_common(1)[0]
    if _NEARLY_ALL * len(distinct) <= times < len(distinct):
        regular = (own for own in distinct.values() if len(own) == usual)
        widest = max(map(len, set(chain.from_iterable(regular))))
        for text, own in distinct.items():
            if len(own) < usual and max(map(len, own)) > widest:
                raise Unclear(text, f"seems to lack a separator: mend it, or give {flag}")


def _check_none_missing(texts: Sequence[str]) -> None:
    """NA may be a message, but not among messages that are spelt in other letters."""
    if marks := _MISSING.intersection(texts):
        letters = set("".join(text for text in texts if text not in marks))
        for mark in sorted(marks):
            if len(texts) > 5 and not set(mark) <= letters:
                raise Unclear(mark, "marks a missing value: drop the row, or give --symbols")


def _are_lists(texts: Sequence[str]) -> bool:
    """Brackets are symbols only if many messages have them in ways that no list does."""
    bracketed = [text for text in dict.fromkeys(texts) if text[-1:] in ("]", ")")]
    n_lists = sum(listed(text) is not None and text.strip("[]()") != "" for text in bracketed[:999])
    if not n_lists:
        return False
    others = [text for text in islice(dict.fromkeys(texts), 999) if listed(text) is None]
    return n_lists >= len(others) or not any(set(text) & set("[]()") for text in others)


def _split_lists(cells: Sequence[Cell]) -> list[Message]:
    lists = {cell: () if cell == "" else listed(cell) for cell in dict.fromkeys(cells)}
    odd = [cell for cell, items in lists.items() if items is None]
    if 2 * len(odd) > len(lists) and (few := [cell for cell, items in lists.items() if items]):
        raise Unclear(few[0], "is a list, as most messages are not: mend it, or give --symbols")
    if odd:
        raise Unclear(odd[0], "is not a list, like the other messages: mend it")
    # Each may be a batch of one message, unless all their rows are one-hot vectors.
    is_batched = all(len(items or ()) <= 1 for items in lists.values()) and not all(
        _is_hot(items[0]) for items in lists.values() if items
    )
    messages = {cell: _symbols_in(cell, items or (), is_batched) for cell, items in lists.items()}
    return [messages[cell] for cell in cells]


def _symbols_in(cell: Cell, items: tuple, is_batched: bool = False) -> Message:
    if all(isinstance(item, str) and item.isdecimal() for item in items):
        return items
    if len(items) == 1 and isinstance(items[0], tuple) and is_batched:
        return _symbols_in(cell, items[0])
    if any(isinstance(item, tuple) for item in items):
        return [_hot_place(cell, row) for row in items]
    if "..." in items or "" in items:
        raise Unclear(cell, "has a gap, as where printing left symbols out: save it with tolist()")
    return [_whole(cell, item) if NUMBER.fullmatch(item) else item for item in items]


def _whole(cell: Cell, number: str) -> str:
    if number.lstrip("-").isdecimal():
        return number
    if not float(number).is_integer():
        raise Unclear(cell, "holds fractions, where symbols are expected")
    return str(int(float(number)))


def _is_hot(row: Cell) -> bool:
    """Whether it is a one-hot vector, or a relaxed one."""
    if isinstance(row, str) or not all(isinstance(n, str) and NUMBER.fullmatch(n) for n in row):
        return False
    values = list(map(float, row))
    return len(values) > 1 and min(values) >= 0 and abs(sum(values) - 1) < 0.02


def _hot_place(cell: Cell, row: Cell) -> str:
    if _is_hot(row):
        return str(max(range(len(row)), key=lambda place: float(row[place])))
    if len(row) == 1 and isinstance(row[0], str) and NUMBER.fullmatch(row[0]):  # A column.
        return _whole(cell, row[0])
    raise Unclear(cell, "holds lists that are not one-hot vectors, where symbols are expected")
