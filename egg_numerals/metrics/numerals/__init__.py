"""Does a language have numerals, and how are they built?"""

from egg_numerals.metrics.needs import DEFAULT_PRIOR
from egg_numerals.metrics.numerals.economy import Economy, economy, lexicon_size
from egg_numerals.metrics.numerals.evidence import Evidence
from egg_numerals.metrics.numerals.reader import read_numerals
from egg_numerals.metrics.numerals.reading import Reading

__all__ = [
    "DEFAULT_PRIOR",
    "Economy",
    "Evidence",
    "Reading",
    "economy",
    "lexicon_size",
    "read_numerals",
]
