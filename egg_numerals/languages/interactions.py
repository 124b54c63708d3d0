"""The language that an EGG Interaction records."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from egg_numerals.errors import InputError
from egg_numerals.languages.encoding import as_array, as_language
from egg_numerals.languages.language import Language

END_SYMBOL = 0

MeaningSource = str | Callable[[Any], Any]


def from_interaction(
    interaction: Any,
    meanings: MeaningSource = "sender_input",
    variable_length: bool | None = None,
    *,
    keep_one_hot: bool = False,
) -> Language:
    """Read the messages of an Interaction, and the meanings in one of its fields.

    `meanings` names the field, or a key of `aux_input`, or is a function of the Interaction. Under
    `variable_length` a message stops before its first 0; None decides that from the Interaction.
    """
    meaning_rows = meanings(interaction) if callable(meanings) else _field(interaction, meanings)
    message = as_array(_field(interaction, "message"))
    logged_lengths = getattr(interaction, "message_length", None)
    lengths = None if logged_lengths is None else as_array(logged_lengths)
    if _is_one_relaxed_symbol(message, lengths):
        message = message[:, None, :]
    language = as_language(meaning_rows, message, keep_one_hot=keep_one_hot)
    if variable_length is None:
        variable_length = _has_end_symbols(language.messages, lengths)
    return language.cut_at(END_SYMBOL) if variable_length else language


def _field(interaction: Any, name: str) -> Any:
    fields = {**(getattr(interaction, "aux_input", None) or {}), **vars(interaction)}
    logged = [key for key, value in fields.items() if hasattr(value, "shape")]
    if name not in logged:
        raise InputError(
            f"the Interaction has no {name!r}, only {logged}: see the game's LoggingStrategy"
        )
    return fields[name]


def _is_one_relaxed_symbol(message: NDArray, lengths: NDArray | None) -> bool:
    """Recognise what EGG's one-symbol Gumbel game logs: a distribution [row, symbol]."""
    if message.ndim != 2 or message.dtype.kind != "f":
        return False
    is_one_symbol = lengths is None or bool((lengths == 1).all())
    return is_one_symbol and np.allclose(message.sum(axis=1), 1, atol=0.02)


def _has_end_symbols(ids: NDArray, lengths: NDArray | None) -> bool:
    """Tell EGG's end symbol, which its senders always append, from an ordinary symbol 0."""
    is_end = ids == END_SYMBOL
    width = ids.shape[1]
    is_appended = width > 1 and bool(is_end[:, -1].all())
    if lengths is None:
        return is_appended
    if (lengths == width).all():  # a receiver that read past a 0 did not take it as the end
        return is_appended and not is_end[:, :-1].any()
    if (lengths == 1).all():  # one-symbol games log 1, even for a vector of bits
        return is_appended and bool(is_end[:, 0].all())
    return True
