"""Meanings are count vectors: how many objects of each kind a set holds."""

from egg_numerals.meanings.priors import PRIORS, need
from egg_numerals.meanings.space import MAX_MEANINGS, Counts, MeaningSpace, kind_names
from egg_numerals.meanings.splits import SPLITS, Split, carry_over, split_space

__all__ = [
    "MAX_MEANINGS",
    "PRIORS",
    "SPLITS",
    "Counts",
    "MeaningSpace",
    "Split",
    "carry_over",
    "kind_names",
    "need",
    "split_space",
]
