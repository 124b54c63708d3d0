"""Languages: meanings with their messages."""

from egg_numerals.languages.designed import compositional, holistic
from egg_numerals.languages.encoding import as_language
from egg_numerals.languages.grouping import without_repeats
from egg_numerals.languages.interactions import from_interaction
from egg_numerals.languages.language import PAD, Language
from egg_numerals.languages.tables import read_languages, read_table, write_table

__all__ = [
    "PAD",
    "Language",
    "as_language",
    "compositional",
    "from_interaction",
    "holistic",
    "read_languages",
    "read_table",
    "without_repeats",
    "write_table",
]
