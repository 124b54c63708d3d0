"""A language in a NumPy .npz file: one array of messages, and one or more of meanings."""

import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from egg_numerals.errors import InputError
from egg_numerals.languages.encoding import as_language, encode_meanings
from egg_numerals.languages.formats.contents import check_rows, check_unpacked_size
from egg_numerals.languages.formats.layout import Layout
from egg_numerals.languages.language import Language
from egg_numerals.languages.one_hot import decode_one_hot
from egg_numerals.languages.splitting import Splitter

_MEANING_NAMES = ("meanings", "meaning", "sender_input")


def read_arrays(
    path: Path, named: Sequence[str], layout: Layout, splitter: Splitter, keep_one_hot: bool
) -> Language:
    check_unpacked_size(path)
    with np.load(path, allow_pickle=False) as file:
        names = list(file.files)
        said = [name for name in names if name.casefold() in layout.message_names]
        if len(said) != 1:
            raise InputError(f"{path} holds the arrays {names}: name one with --message_column")
        others = [name for name in names if name not in said]
        chosen = list(named) or [name for name in others if name in _MEANING_NAMES][:1] or others
        if not set(chosen) <= set(others) or (not named and len(chosen) > 1):
            raise InputError(
                f"{path}: say which of {others} are the meaning with --meaning_columns"
            )
        try:
            messages, *parts = (np.asarray(file[name]) for name in (*said, *chosen))
        except (ValueError, EOFError, MemoryError, zipfile.BadZipFile, zlib.error) as error:
            is_pickled = "pickle" in str(error)
            cause = "Python objects, and loading those could run code" if is_pickled else error
            raise InputError(f"{path} holds an array that cannot be read: {cause}") from None
    if {own.shape[:1] for own in (messages, *parts)} != {messages.shape[:1]} or not messages.ndim:
        shapes = [list(own.shape) for own in (messages, *parts)]
        raise InputError(f"{path}: expected a row of each array for each message, got {shapes}")
    check_rows(path, len(messages))
    kinds = list(map(encode_meanings, parts))
    if len(kinds) > 1 and not keep_one_hot:
        kinds = [own if (decoded := decode_one_hot(own)) is None else decoded for own in kinds]
    meanings = np.hstack(kinds) if kinds else None
    if messages.dtype.kind in "SU":
        messages = messages.astype(str)
    is_text = messages.dtype.kind == "U" and messages.ndim == 1
    rows = list(map(list, splitter.split(messages.tolist()))) if is_text else messages
    language = as_language(meanings, rows, keep_one_hot=keep_one_hot)
    return replace(language, left_out=tuple(name for name in others if name not in chosen))
