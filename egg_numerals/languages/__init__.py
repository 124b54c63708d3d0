"""Languages: meanings with their messages."""

from egg_numerals.languages.language import PAD, Language

__all__ = ["PAD", "Language"]
