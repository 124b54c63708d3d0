"""Meanings and messages as people hold them, turned into a Language's arrays."""

from collections.abc import Hashable, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from egg_numerals.errors import InputError
from egg_numerals.languages.language import PAD, Language

Messages = NDArray[np.int64]

SYMBOL_RULES = ("auto", "spaces", "characters")
MAX_MESSAGE_LENGTH = 1_000
MAX_SYMBOL_ID = 999_999

_FRACTIONS = "expected whole symbols, got fractions: give one-hots as [row, position, symbol]"


def as_language(meanings: Any, messages: Any) -> Language:
    """Pair meanings [row, ...] with messages: an array, one-hot or not, or sequences or strings."""
    return Language(encode_meanings(meanings), *encode_messages(messages))


def as_array(values: Any) -> NDArray:
    """Convert like `np.asarray`, and also a tensor of any type, on any device, in any graph."""
    if hasattr(values, "detach"):
        values = values.detach().cpu()
        is_half_precision = values.is_floating_point() and values.element_size() < 4
        values = values.float() if is_half_precision else values
    return np.asarray(values)


def encode_meanings(meanings: Any) -> NDArray:
    """Flatten each meaning into one row."""
    try:
        array = as_array(meanings)
    except ValueError:
        raise InputError("expected meanings of one shape, got several") from None
    if array.ndim == 0 or array.size == 0:
        raise InputError(f"expected meanings [row, ...], got shape {list(array.shape)}")
    if array.dtype == object:  # as a data frame with mixed columns gives
        array = np.array(array.tolist())
    array = array.reshape(len(array), -1)
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        row = np.isfinite(array).all(axis=1).argmin()
        raise InputError(f"the meaning in row {row} holds a NaN or an infinity")
    return array


def encode_messages(messages: Any) -> tuple[Messages, tuple[str, ...]]:
    """Return padded symbol ids, and each id's spelling unless that is just its number."""
    if not hasattr(messages, "shape"):
        messages = list(messages)
    if len(messages) == 0:
        raise InputError("expected at least one message, got none")
    if _holds_numbers(messages):
        return _encode_array(as_array(messages))
    return encode_sequences(_as_sequences(messages))


def split_symbols(texts: Sequence[str], rule: str = "auto") -> Sequence[Sequence[str]]:
    """Split messages at spaces or into characters; `auto` takes spaces if any message has one."""
    if rule not in SYMBOL_RULES:
        raise InputError(f"unknown symbol rule {rule!r}: choose from {', '.join(SYMBOL_RULES)}")
    words = [tuple(text.split()) for text in texts]
    if rule == "spaces" or (rule == "auto" and any(len(message) > 1 for message in words)):
        return words
    return ["".join(message) for message in words]


def encode_sequences(messages: Sequence[Sequence[Hashable]]) -> tuple[Messages, tuple[str, ...]]:
    """Number the symbols and pad the messages. If all are plain numbers, each is its own id."""
    lengths = np.fromiter(map(len, messages), np.int64, len(messages))
    _check_length(lengths.max())
    try:
        vocabulary = sorted(set(chain.from_iterable(messages)), key=str)
    except TypeError:
        raise InputError("expected symbols in a message, got a nested list") from None
    if any(isinstance(symbol, float) and not symbol.is_integer() for symbol in vocabulary):
        raise InputError(_FRACTIONS)
    symbols = tuple(map(str, vocabulary))
    id_of = {symbol: rank for rank, symbol in enumerate(vocabulary)}
    if all(map(_is_plain_number, symbols)):
        id_of, symbols = {symbol: int(str(symbol)) for symbol in vocabulary}, ()
    ids = np.full((len(messages), lengths.max()), PAD, dtype=np.int64)
    in_order = map(id_of.__getitem__, chain.from_iterable(messages))
    ids[np.arange(ids.shape[1]) < lengths[:, None]] = np.fromiter(in_order, np.int64)
    return ids, symbols


def _is_plain_number(text: str) -> bool:
    is_short = len(text) <= len(str(MAX_SYMBOL_ID))
    return is_short and text.isdecimal() and str(int(text)) == text


def _check_length(length: int) -> None:
    if length > MAX_MESSAGE_LENGTH:
        raise InputError(f"a message has {length:,} symbols: the limit is {MAX_MESSAGE_LENGTH:,}")


def _holds_numbers(messages: Any) -> bool:
    if isinstance(messages, list):
        return all(isinstance(message, int | float | np.number) for message in messages)
    return as_array(messages).dtype.kind in "biuf"


def _as_sequences(messages: Any) -> Sequence[Sequence[Hashable]]:
    rows = messages if isinstance(messages, list) else as_array(messages).tolist()
    if all(isinstance(row, str) for row in rows):
        return split_symbols(rows)
    # Tensors hash by identity, so their symbols have to become Python's numbers.
    rows = [row.tolist() if hasattr(row, "tolist") else row for row in rows]
    for number, row in enumerate(rows):
        if not isinstance(row, Sequence):
            raise InputError(f"expected a sequence or a string as message {number}, got {row!r}")
    return rows


def _encode_array(array: NDArray) -> tuple[Messages, tuple[str, ...]]:
    if array.ndim > 3:
        raise InputError(
            "expected messages [row, position] or one-hot [row, position, symbol], "
            f"got {list(array.shape)}"
        )
    if not np.isfinite(array).all():
        raise InputError("the messages hold a NaN or an infinity")
    if array.ndim == 3 and array.shape[2] > 1:
        array = array.argmax(axis=2)
    if array.dtype.kind == "f" and (array != array.round()).any():
        raise InputError(_FRACTIONS)
    ids = array.reshape(len(array), -1).astype(np.int64, copy=False)
    _check_length(ids.shape[1])
    is_padding = ids == PAD
    if ids.min(initial=0) < PAD or (is_padding[:, :-1] > is_padding[:, 1:]).any():
        raise InputError(f"a symbol in an array cannot be negative: {PAD} only pads a row's end")
    if ids.max(initial=0) > MAX_SYMBOL_ID:
        return encode_sequences([row[row != PAD].tolist() for row in ids])
    return ids, ()
