"""Tables 4.5 and 4.6 for one language, by the thesis's conventions and by sound ones."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from egg_numerals.languages import Language
from egg_numerals.metrics import Bleu, same_concept_tests, topsim_scores
from egg_numerals.metrics.distances import Distance

# Pearson's r and these weights give the printed numbers, though the text says otherwise.
_MESSAGE_DISTANCES: dict[str, Distance] = {"edit": "edit", "bleu": Bleu((0.9, 0.1))}
TOPSIMS = {
    f"{meaning}+{name}": (meaning, message)
    for meaning in ("hamming", "euclidean")
    for name, message in _MESSAGE_DISTANCES.items()
}


def topsims(languages: Sequence[Language]) -> dict[str, NDArray]:
    """Map each of `TOPSIMS` to its Pearson's r for each language."""
    scores = [topsim_scores(language, TOPSIMS, "pearson") for language in languages]
    return {name: np.array([float(own[name]) for own in scores]) for name in TOPSIMS}


def same_concepts(languages: Sequence[Language], procedure: str) -> NDArray:
    """Return [rho and p-value, language, BLEU-1 to BLEU-3].

    Where no two messages share an n-gram, there is no effect: rho is 0, and its p-value 1.
    """
    tests = [same_concept_tests(language, procedure=procedure).values() for language in languages]
    pairs = [[(test.statistic, test.p_value) for test in own] for own in tests]
    found = np.array(pairs, dtype=float)
    return np.where(np.isnan(found), (0, 1), found).transpose(2, 0, 1)
