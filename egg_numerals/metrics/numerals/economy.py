"""What a language costs to learn and to speak."""

from dataclasses import dataclass

import numpy as np

from egg_numerals.errors import InputError
from egg_numerals.languages import PAD, Language
from egg_numerals.languages.grouping import row_ids
from egg_numerals.meanings import need
from egg_numerals.metrics.numerals.rows import are_counts

DEFAULT_PRIOR = "inverse_square"


@dataclass(frozen=True)
class Economy:
    """The number of different symbols in use, and the expected number in a message."""

    lexicon_size: int
    mean_length: float


def economy(language: Language, prior: str = DEFAULT_PRIOR) -> Economy:
    """Weigh each meaning by its need under `prior`; rows that repeat a meaning share its weight."""
    if not len(language):
        raise InputError("a language with no meanings has no mean length")
    if not are_counts(language.meanings):
        raise InputError("a need prior applies only to counts (whole numbers from 0 up)")
    meanings = row_ids(language.meanings)
    weights = need(language.meanings, prior) / np.bincount(meanings)[meanings]
    return Economy(lexicon_size(language), float(np.average(language.lengths, weights=weights)))


def lexicon_size(language: Language) -> int:
    return int(np.count_nonzero(np.bincount(language.messages[language.messages != PAD])))
