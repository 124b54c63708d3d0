"""Writing a file so that a reader, or a kill, never meets half of it."""

import csv
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft to write, which takes the place of `path` once it is whole."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Replace `path` with `text`, in UTF-8."""
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="")


def write_csv(path: Path, rows: Iterable[Iterable[object]]) -> None:
    """Replace `path` with a table in which no text can pass for a spreadsheet formula."""
    with (
        replacing(path) as draft,
        draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file,
    ):
        csv.writer(file, lineterminator="\n").writerows(map(inert, row) for row in rows)


def inert(cell: object) -> object:
    """Put a space before text that a spreadsheet would run. Our readers strip it again."""
    return f" {cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@")) else cell
