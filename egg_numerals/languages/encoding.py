"""Meanings and messages as people hold them, turned into a Language's arrays."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from egg_numerals.errors import InputError
from egg_numerals.languages.cells import NUMBER, flattened, listed
from egg_numerals.languages.language import PAD, Language
from egg_numerals.languages.splitting import Splitter, Unclear
from egg_numerals.meanings import kind_names

Messages = NDArray[np.int64]

MAX_MESSAGE_LENGTH = 1_000
MAX_SYMBOL_ID = 999_999

_FRACTIONS = "expected whole symbols, got fractions: give one-hots as [row, position, symbol]"


def as_language(meanings: Any, messages: Any, *, keep_one_hot: bool = False) -> Language:
    """Pair meanings [row, ...] with messages: an array, one-hot or not, or sequences or strings.

    The meanings may be None. One-hot blocks become one kind each, unless `keep_one_hot`.
    """
    messages = as_items(messages)
    ids, symbols = encode_messages(messages)
    given: dict[str, Any] = {"messages": (ids, messages)}
    rows = np.empty((len(ids), 0))
    if meanings is not None:
        rows = encode_meanings(meanings := as_items(meanings))
        given["meanings"] = rows, meanings
    kinds = kind_names(rows.shape[1]) if keep_one_hot else ()
    return Language(rows, ids, symbols, kinds, given=given)


def as_items(values: Any) -> Any:
    """Return a tensor or an array as it is, and anything else that has rows as an array of them."""
    if hasattr(values, "detach"):
        return values
    if hasattr(values, "shape"):
        return np.asarray(values)
    if not isinstance(values, Iterable):
        raise InputError(f"expected a row for each meaning, got {values!r:.40}")
    return np.fromiter(values, dtype=object)


def as_array(values: Any) -> NDArray:
    """Convert like `np.asarray`, and also a tensor of any type, on any device, in any graph."""
    if hasattr(values, "detach"):
        values = values.detach().cpu()
        is_half_precision = values.is_floating_point() and values.element_size() < 4
        values = values.float() if is_half_precision else values
    return np.asarray(values)


def encode_meanings(meanings: Any) -> NDArray:
    """Flatten each meaning into one row."""
    array = as_array(as_items(meanings))
    if array.dtype.kind == "S":
        array = array.astype(str)
    if (
        array.dtype == object or array.dtype.names
    ) and array.ndim:  # Lists, or a data frame with mixed columns.
        try:
            array = np.array([list(_leaves(row)) for row in array])
        except ValueError:
            raise InputError("expected meanings of one shape, got several") from None
        if array.dtype == object:
            raise InputError("a meaning holds None, or something else that is no number or text")
    if array.ndim == 0 or len(array) == 0:
        raise InputError(f"expected meanings [row, ...], got shape {list(array.shape)}")
    if array.size == 0:
        return np.empty((len(array), 0))
    array = array.reshape(len(array), -1)
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        row = np.isfinite(array).all(axis=1).argmin()
        raise InputError(f"the meaning in row {row} holds a NaN or an infinity")
    return array


def _leaves(value: Any) -> Iterator[Any]:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, str) and (items := listed(value)):  # As pandas reads a saved list.
        value = [float(own) if NUMBER.fullmatch(own) else own for own in flattened(items)]
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value)]
    if isinstance(value, list | tuple):
        for item in value:
            yield from (item,) if isinstance(item, int | float | str) else _leaves(item)
    else:
        yield value


def encode_messages(messages: Any) -> tuple[Messages, tuple[str, ...]]:
    """Return padded symbol ids, and each id's spelling unless that is just its number."""
    messages = as_items(messages)
    if isinstance(messages, np.ndarray) and messages.dtype == object and messages.shape[1:] == (1,):
        messages = messages[:, 0]  # One column of a data frame.
    if getattr(messages, "dtype", None) == object:  # noqa: E721 (NumPy's, or torch's)
        messages = [_as_plain(message) for message in messages.tolist()]
        if all(isinstance(own, list) and own and isinstance(own[0], list) for own in messages):
            messages = _one_hot_rows(messages)
    if len(messages) == 0:
        raise InputError("expected at least one message, got none")
    if _holds_numbers(messages):
        return _encode_array(as_array(messages))
    return encode_sequences(_as_sequences(messages))


def encode_sequences(messages: Sequence[Sequence[Hashable]]) -> tuple[Messages, tuple[str, ...]]:
    """Number the symbols and pad the messages. If all are plain numbers, each is its own id."""
    lengths = np.fromiter(map(len, messages), np.int64, len(messages))
    _check_length(int(lengths.max()))
    try:
        vocabulary = sorted(set(chain.from_iterable(messages)), key=str)
    except TypeError:
        raise InputError("expected symbols in a message, got a nested list") from None
    if any(isinstance(symbol, float) and not symbol.is_integer() for symbol in vocabulary):
        raise InputError(_FRACTIONS)
    symbols = tuple(map(str, vocabulary))
    id_of = {symbol: rank for rank, symbol in enumerate(vocabulary)}
    if all(_is_plain_number(symbol) or symbol == str(PAD) for symbol in symbols) and (
        str(PAD) not in symbols or all(map(_has_padding_last, messages))
    ):
        id_of, symbols = {symbol: int(str(symbol)) for symbol in vocabulary}, ()
    ids = np.full((len(messages), lengths.max()), PAD, dtype=np.int64)
    in_order = map(id_of.__getitem__, chain.from_iterable(messages))
    ids[np.arange(ids.shape[1]) < lengths[:, None]] = np.fromiter(in_order, np.int64)
    return ids, symbols


def _as_plain(value: Any) -> Any:
    """Tensors hash by identity, so symbols have to become Python's own numbers."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, list | tuple) and value and not isinstance(value[0], int | str):
        return list(map(_as_plain, value))
    return value


def _one_hot_rows(messages: list) -> list:
    with suppress(ValueError, TypeError):
        if all(np.allclose(np.sum(own, axis=1), 1, atol=0.02) for own in messages):
            return [np.argmax(own, axis=1).tolist() for own in messages]
    return messages


def _has_padding_last(message: Sequence[Hashable]) -> bool:
    is_padding = [str(symbol) == str(PAD) for symbol in message]
    return is_padding == sorted(is_padding)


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
    rows = messages
    if not isinstance(messages, list):  # An array of text, in which empty cells pad the rows.
        rows = [own if isinstance(own, str) else [*filter(None, own)] for own in messages.tolist()]
    if all(isinstance(row, str) for row in rows):
        try:
            return Splitter(digits="characters").split([row.strip() for row in rows])
        except Unclear as unclear:
            cause = re.split(r" \(give|: ", str(unclear), maxsplit=1)[0]
            raise InputError(f"{cause}: give each message as a list of its symbols") from None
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
