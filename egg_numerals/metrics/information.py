"""How much messages say about meanings, in bits. Every row counts as one observation."""

import numpy as np
from numpy.typing import NDArray

from egg_numerals.languages import Language
from egg_numerals.languages.grouping import Ids, joint_ids, row_ids


def entropy(rows: NDArray) -> float:
    """Return the entropy of the rows of [row] or [row, column]."""
    return entropy_of_ids(row_ids(rows))


def message_entropy(language: Language) -> float:
    """Return H(message)."""
    return entropy(language.messages)


def mutual_information(language: Language) -> float:
    """Return I(meaning; message)."""
    return information_between_ids(row_ids(language.meanings), row_ids(language.messages))


def ambiguity(language: Language) -> float:
    """Return H(meaning | message): 0 when no two meanings share a message."""
    messages, meanings = row_ids(language.messages), row_ids(language.meanings)
    # In this order an unambiguous language gives the same sum twice, and so exactly 0.
    return entropy_of_ids(joint_ids(messages, meanings)) - entropy_of_ids(messages)


def distinct_share(language: Language) -> float:
    """Return distinct messages over distinct rows: 1 when no two meanings share a message."""
    messages, meanings = row_ids(language.messages), row_ids(language.meanings)
    return float((messages.max() + 1) / (joint_ids(messages, meanings).max() + 1))


def information_scores(language: Language) -> dict[str, float]:
    """Give the four measures above, under the names that records and reports use."""
    # Each would number the rows again, which is most of its work.
    numbered = Language(row_ids(language.meanings)[:, None], row_ids(language.messages)[:, None])
    return {
        "message_entropy": message_entropy(numbered),
        "mutual_information": mutual_information(numbered),
        "ambiguity": ambiguity(numbered),
        "distinct_messages": distinct_share(numbered),
    }


def entropy_of_ids(ids: Ids) -> float:
    """Return the entropy of rows that `row_ids` has numbered."""
    shares = np.bincount(ids) / len(ids)
    return float((shares * np.log2(1 / shares)).sum())


def information_between_ids(first: Ids, second: Ids) -> float:
    """Return the mutual information between two numberings of the same rows."""
    joint = entropy_of_ids(joint_ids(first, second))
    return max(entropy_of_ids(first) + entropy_of_ids(second) - joint, 0.0)
