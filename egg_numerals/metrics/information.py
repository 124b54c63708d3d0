"""How much messages say about meanings, in bits. Every row counts as one observation."""

import numpy as np
from numpy.typing import NDArray

from egg_numerals.languages import Language
from egg_numerals.languages.grouping import Ids, joint_ids, row_ids


def entropy(rows: NDArray) -> float:
    """Return the entropy of the rows of [row] or [row, column]."""
    return _entropy_of_ids(row_ids(rows))


def shared_information(first: NDArray, second: NDArray) -> float:
    """Return the mutual information between the rows of two arrays."""
    return max(entropy(first) + entropy(second) - _entropy_of_ids(joint_ids(first, second)), 0.0)


def message_entropy(language: Language) -> float:
    """Return H(message)."""
    return entropy(language.messages)


def mutual_information(language: Language) -> float:
    """Return I(meaning; message)."""
    return shared_information(row_ids(language.meanings), row_ids(language.messages))


def ambiguity(language: Language) -> float:
    """Return H(meaning | message): 0 when no two meanings share a message."""
    messages = row_ids(language.messages)
    # In this order an unambiguous language gives the same sum twice, and so exactly 0.
    return _entropy_of_ids(joint_ids(messages, language.meanings)) - _entropy_of_ids(messages)


def distinct_share(language: Language) -> float:
    """Return the number of distinct messages over the number of distinct (meaning, message) rows.

    It is 1 when no two meanings share a message.
    """
    messages = row_ids(language.messages)
    return float((messages.max() + 1) / (joint_ids(messages, language.meanings).max() + 1))


def _entropy_of_ids(ids: Ids) -> float:
    shares = np.bincount(ids) / len(ids)
    return float((shares * np.log2(1 / shares)).sum())
