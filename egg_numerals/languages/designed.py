"""The designed languages that bound an emergent one from above and below."""

from dataclasses import replace

import numpy as np

from egg_numerals.languages.language import Language
from egg_numerals.meanings import MeaningSpace


def compositional(space: MeaningSpace, *, named: bool = False) -> Language:
    """Say each count with one symbol ("4 2"), or with its kind's name after it ("4 A 2 B").

    Count n is symbol n. The names are the `n_kinds` symbols after `max_count`. From three kinds on,
    the short form's Hamming+edit topsim is just below 1: two edits turn 1 2 3 into 2 3 4.
    """
    counts = space.counts
    if not named:
        return Language(counts, counts.copy())
    names = np.broadcast_to(space.max_count + 1 + np.arange(space.n_kinds), counts.shape)
    return Language(counts, np.stack([counts, names], axis=2).reshape(space.size, -1))


def holistic(space: MeaningSpace, seed: int = 0, *, named: bool = False) -> Language:
    """Deal the compositional language's messages to the meanings at random."""
    language = compositional(space, named=named)
    return replace(language, messages=np.random.default_rng(seed).permutation(language.messages))
