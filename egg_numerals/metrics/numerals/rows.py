"""Choose the rows of a language that the reading looks at."""

import numpy as np
from numpy.typing import NDArray

from egg_numerals.languages import Language
from egg_numerals.languages.grouping import joint_ids, row_ids


def usual_rows(groups: NDArray, values: NDArray) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For each group id, in order, return a row with its commonest value, and that value's count.

    A tie goes to the value met first: going by symbol would make random languages look alike.
    """
    _, rows, times = np.unique(
        joint_ids(groups, row_ids(values)), return_index=True, return_counts=True
    )
    commonest_first = np.lexsort([rows, -times, groups[rows]])
    _, heads = np.unique(groups[rows[commonest_first]], return_index=True)
    return rows[commonest_first[heads]], times[commonest_first[heads]]


def one_row_per_meaning(language: Language) -> Language:
    """Keep each meaning's commonest message: a repeat is no further evidence of structure."""
    meanings = row_ids(language.meanings)
    if meanings.max() + 1 == len(language):
        return language
    return language.take(usual_rows(meanings, language.messages)[0])
