"""A table before it is a language: named columns of cells, and the lists that a cell may hold."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from unicodedata import normalize

from egg_numerals.errors import InputError

MISSING = {"", "na", "n/a", "nan", "null", "#n/a", "<na>"}

Cell = str | tuple  # Stripped text, or a list whose items are cells.

NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?")

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
# What NumPy, torch and R print around a list or a number, and after it.
_CALL = r"(?:(?:np|numpy|torch)\.\w+|tensor|array|list|c)\("
_TOKEN = re.compile(
    rf"""(?P<skip>\s+|,|(?:dtype|device|grad_fn|requires_grad)=(?:{_QUOTED}|[^,)]*))"""
    rf"""|(?P<open>{_CALL}|[\[(])|(?P<close>[\])])|(?P<quoted>{_QUOTED})|[^\s,\[\]()]+"""
)
_LIST = re.compile(rf"(?:{_CALL}|[\[(]).*[\])]", re.DOTALL)
_PLAIN_LIST = re.compile(r"\[[\d\s,.+-]*\]")
_MAX_DEPTH = 8


class Integer(str):
    """A cell that its file holds as a number, and so is no string of digits."""


@dataclass(frozen=True)
class RawTable:
    """`places` holds the line, or whatever `unit` the file has, at which each row starts."""

    path: Path
    columns: dict[str, list[Cell]]
    places: Sequence[int]
    unit: str = "line"

    def find(self, name: str) -> str | None:
        """Return the file's spelling of a column name, whatever its letter case."""
        alike = [column for column in self.columns if column.casefold() == name.casefold()]
        return name if name in alike else next(iter(alike), None)

    def require(self, name: str) -> str:
        if (column := self.find(name)) is None:
            raise InputError(f"{self.path} has no column {name!r}, only {list(self.columns)}")
        return column

    def take(self, rows: Sequence[int]) -> RawTable:
        columns = {name: [cells[row] for row in rows] for name, cells in self.columns.items()}
        return replace(self, columns=columns, places=[self.places[row] for row in rows])

    def fault(self, column: str, cell: Cell, problem: str) -> InputError:
        """Describe the first place where `column` holds `cell`."""
        place = self.places[self.columns[column].index(cell)]
        where = f"{self.path}, {self.unit} {place}"
        return InputError(f"{where}: {shown(cell)} in column {column!r} {problem}")

    def check_spellings(self, column: str, cells: Iterable[tuple[str, Cell]] = ()) -> None:
        """A slip would make a category of its own. `cells` may pair names with their cells."""
        spellings: dict[str, str] = {}
        for name, cell in cells or ((str(own), own) for own in dict.fromkeys(self.columns[column])):
            key = " ".join(normalize("NFKC", name).casefold().rstrip(".").split())
            # Single letters may well differ in case alone.
            if (first := spellings.setdefault(key, name)) != name and len(key) > 1:
                raise self.fault(
                    column, cell, f"is nearly {first!r}: spell both alike, or rename one"
                )


def shown(cell: Cell) -> str:
    text = cell if isinstance(cell, str) else f"[{', '.join(flattened(cell))}]"
    return repr(text if len(text) <= 40 else text[:40] + "...")


def listed(cell: Cell) -> tuple | None:
    """Return the items of a printed list, tuple, array or tensor, or else None."""
    if isinstance(cell, tuple):
        return cell
    if _PLAIN_LIST.fullmatch(cell):
        return tuple(cell[1:-1].replace(",", " ").split())
    if cell.startswith("{"):  # A dict's values, in the order of its keys.
        with suppress(ValueError, SyntaxError, TypeError, AttributeError, RecursionError):
            return tuple(str(value) for _, value in sorted(ast.literal_eval(cell).items()))
    if not _LIST.fullmatch(cell):
        return None
    stack: list[tuple[str, list]] = [("", [])]
    for token in _TOKEN.finditer(cell):
        if token["open"] and len(stack) <= _MAX_DEPTH:
            stack.append((token[0], []))
        elif token["close"] and len(stack) > 1 and (stack[-1][0] == "[") == (token[0] == "]"):
            opener, items = stack.pop()
            is_wrapper = len(opener) > 1 and len(items) == 1
            stack[-1][1].append(items[0] if is_wrapper else tuple(items))
        elif token["open"] or token["close"]:
            return None
        elif not token["skip"]:
            stack[-1][1].append(
                re.sub(r"\\(.)", r"\1", token[0][1:-1]) if token["quoted"] else token[0]
            )
    if len(stack) > 1 or len(stack[0][1]) != 1:
        return None
    (whole,) = stack[0][1]
    return whole if isinstance(whole, tuple) else (whole,)


def flattened(cell: Cell) -> Iterator[str]:
    if isinstance(cell, str):
        yield cell
    else:
        for item in cell:
            yield from flattened(item)
