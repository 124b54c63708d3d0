"""What a language costs to learn and to speak."""

from dataclasses import dataclass

import numpy as np

from egg_numerals.languages import PAD, Language
from egg_numerals.metrics.needs import DEFAULT_PRIOR, row_needs


@dataclass(frozen=True)
class Economy:
    """The number of different symbols in use, and the expected number in a message."""

    lexicon_size: int
    mean_length: float


def economy(language: Language, prior: str = DEFAULT_PRIOR) -> Economy:
    """Weigh each meaning by its need under `prior`; rows that repeat a meaning share its weight."""
    mean_length = np.average(language.lengths, weights=row_needs(language, prior))
    return Economy(lexicon_size(language), float(mean_length))


def lexicon_size(language: Language) -> int:
    return int(np.count_nonzero(np.bincount(language.messages[language.messages != PAD])))
