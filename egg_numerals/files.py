"""Writing files so that a reader, a kill or a second process never meets half of one."""

import csv
import errno
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

lazy from filelock import FileLock, Timeout

from egg_numerals.errors import InputError


def refuse_foreign(
    folder: Path, outputs: Iterable[str], is_ours: Callable[[Path], bool], flag: str = "--out"
) -> None:
    """Refuse a folder in which `outputs`, which may be patterns, would meet another's files."""
    if folder.is_file():
        raise InputError(f"{folder} is a file: choose a folder with {flag}")
    for path in (path for pattern in outputs for path in sorted(folder.glob(pattern))):
        if not is_ours(path):
            raise InputError(
                f"{folder} holds {path.relative_to(folder)}, which this command did not write "
                f"and could overwrite: choose another folder with {flag}"
            )


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = "it is a file" if folder.is_file() else error.strerror
        raise InputError(f"cannot write to the folder {folder}: {cause}") from None


@contextmanager
def holding(folder: Path) -> Iterator[None]:
    """Make `folder`, and keep other processes of ours out of it."""
    make_folder(folder)
    lock = FileLock(folder / ".lock", blocking=False)
    try:
        held = lock.acquire()
    except Timeout:
        # Where there is no flock, the file itself is the lock, and it outlives a killed process.
        advice = f"if you are sure that none is, delete {lock.lock_file}"
        raise InputError(f"another process is running in {folder}: {advice}") from None
    except OSError as error:
        no_locks = ": its file system cannot lock a file, so choose a folder on another"
        advice = no_locks * (error.errno in (errno.ENOLCK, errno.EOPNOTSUPP))
        raise InputError(f"cannot write to the folder {folder}: {error.strerror}{advice}") from None
    with held:
        yield


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft to write, which takes the place of `path` once it is whole."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    except OSError as error:
        # A full disk names no file, and the user has never heard of the draft.
        if error.errno and str(error.filename or draft) == str(draft):
            error.filename = str(path)
        raise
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


def write_records(path: Path, records: Sequence[Mapping], least: Iterable[str] = ()) -> None:
    """Write a row for each record, with a column for each key and for the `least` ones."""
    header = list(dict.fromkeys(chain(least, *records)))
    write_csv(path, chain([header], (map(record.get, header) for record in records)))


def inert(cell: object) -> object:
    """Put a space before text that a spreadsheet would run. Our readers strip it again."""
    return f" {cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@")) else cell
