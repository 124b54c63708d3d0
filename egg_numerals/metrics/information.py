"""How much messages say about meanings, in bits. Every row counts as one observation."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from egg_numerals.languages import Language
from egg_numerals.languages.grouping import Ids, joint_ids, row_ids
from egg_numerals.metrics.score import Score, Undefined, require_discrete, require_meanings


def entropy(rows: NDArray) -> float:
    """Return the entropy of the rows of [row] or [row, column]."""
    return entropy_of_ids(row_ids(rows))


def message_entropy(language: Language) -> float:
    """Return H(message)."""
    return entropy(language.messages)


def mutual_information(language: Language) -> float:
    """Return I(meaning; message), or NaN if the meanings are not discrete."""
    return float(information_scores(language)["mutual_information"])


def ambiguity(language: Language) -> float:
    """Return H(meaning | message): 0 when no two meanings share a message."""
    return float(information_scores(language)["ambiguity"])


def distinct_share(language: Language) -> float:
    """Return distinct messages over distinct rows: 1 when no two meanings share a message."""
    return float(information_scores(language)["distinct_messages"])


def information_scores(language: Language) -> dict[str, Score]:
    """Give the four measures above, under the names that records and reports use."""
    messages, meanings = row_ids(language.messages), row_ids(language.meanings)
    pairs = joint_ids(messages, meanings)
    of_messages, of_meanings, of_pairs = map(entropy_of_ids, (messages, meanings, pairs))

    def score(value: float, require: Callable[[NDArray], None]) -> Score:
        try:
            require(language.meanings)
        except Undefined as reason:
            return Score(None, reason=str(reason))
        return Score(value)

    return {
        "message_entropy": Score(of_messages),
        "mutual_information": score(
            max(of_meanings + of_messages - of_pairs, 0.0), require_discrete
        ),
        # An unambiguous language gives the same sum twice, and so exactly 0.
        "ambiguity": score(of_pairs - of_messages, require_discrete),
        "distinct_messages": score(
            float((messages.max() + 1) / (pairs.max() + 1)), require_meanings
        ),
    }


def entropy_of_ids(ids: Ids) -> float:
    """Return the entropy of rows that `row_ids` has numbered."""
    shares = np.bincount(ids) / len(ids)
    return float((shares * np.log2(1 / shares)).sum())


def information_between_ids(first: Ids, second: Ids) -> float:
    """Return the mutual information between two numberings of the same rows."""
    joint = entropy_of_ids(joint_ids(first, second))
    return max(entropy_of_ids(first) + entropy_of_ids(second) - joint, 0.0)
