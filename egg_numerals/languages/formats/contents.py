"""A file's text, within the limits on its size."""

import bz2
import gzip
import io
import lzma
import unicodedata
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path

from egg_numerals.errors import InputError
from egg_numerals.meanings import MAX_MEANINGS

MAX_BYTES = 500_000_000
UNPACKERS: dict[str, Callable] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def read_text(path: Path, encoding: str) -> str:
    try:
        check_bytes(path, path.stat().st_size)
        with UNPACKERS.get(path.suffix.lower(), open)(path, "rb") as file:
            content = file.read(MAX_BYTES + 1)
        check_bytes(path, len(content))
        text = io.TextIOWrapper(io.BytesIO(content), encoding).read()
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', '') or error}") from None
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}") from None
    except UnicodeError as error:
        before = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
        line = before.count(b"\n") + 1
        raise fault(path, line, f"{error}: save it as UTF-8, or give its --encoding") from None
    if not text or text.isspace():
        raise InputError(f"{path} is empty")
    return unicodedata.normalize("NFC", text)  # é is one symbol, however it was typed


def check_unpacked_size(path: Path, limit: int | None = None) -> None:
    """Refuse a zip file, as workbooks and .npz files are, that would unpack to too much."""
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except zipfile.BadZipFile:
        raise InputError(f"{path} is damaged, or is not what its name says") from None
    check_bytes(path, size, limit)


def check_rows(path: Path, n_rows: int) -> None:
    if n_rows > MAX_MEANINGS:
        raise InputError(f"{path} has more rows than the limit of {MAX_MEANINGS:,}")


def check_bytes(path: Path, size: int, limit: int | None = None) -> None:
    if size > (limit := limit or MAX_BYTES):
        raise InputError(f"{path} holds more than the limit of {limit // 10**6:,} MB")


def fault(path: Path, line: int, problem: str, unit: str = "line") -> InputError:
    return InputError(f"{path}, {unit} {line}: {problem}")
