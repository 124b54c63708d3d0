"""Does a language have numerals, and how are they built?"""

from egg_numerals.metrics.numerals.economy import Economy, economy
from egg_numerals.metrics.numerals.evidence import Evidence
from egg_numerals.metrics.numerals.reader import read_numerals
from egg_numerals.metrics.numerals.reading import Reading

__all__ = ["Economy", "Evidence", "Reading", "economy", "read_numerals"]
