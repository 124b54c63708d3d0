"""The languages that `learnability` teaches, by the names that its command takes."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from egg_numerals.config.options import MAX_LEN
from egg_numerals.errors import InputError
from egg_numerals.languages import Language, compositional, holistic, read_table
from egg_numerals.languages.grouping import row_ids, without_repeats
from egg_numerals.languages.numerals import tally_language
from egg_numerals.meanings import MeaningSpace
from egg_numerals.metrics import language_with_topsim
from egg_numerals.results import RunFolder

Design = Callable[[MeaningSpace, int], Language]

_MAX_SYMBOLS = 10**8


@lru_cache(maxsize=1)
def object_lists(space: MeaningSpace) -> Language:
    """The sorted objects themselves: seq2seq for a receiver, and set2seq for a sender."""
    longest = space.n_kinds * space.max_count
    if longest >= MAX_LEN or longest * space.size > _MAX_SYMBOLS:
        raise InputError(f"objects: {space.size:,} lists of up to {longest:,} are too many")
    return tally_language(space)


DESIGNS: dict[str, Design] = {
    "compositional": lambda space, seed: compositional(space),
    "compositional-named": lambda space, seed: compositional(space, named=True),
    "holistic": holistic,
    "holistic-named": lambda space, seed: holistic(space, seed, named=True),
    "objects": lambda space, seed: object_lists(space),
}


def design_named(name: str) -> Design | None:
    """Return how to make the language for a space and a seed, or None if `name` is a path."""
    if not name.startswith("topsim="):
        return DESIGNS.get(name)
    try:
        target = float(name.removeprefix("topsim="))
    except ValueError:
        raise InputError(f"{name}: expected a number, as in topsim=0.6") from None
    return lambda space, seed: language_with_topsim(space, target, seed)


def read_teachable(path: Path) -> Language:
    """Read a run's or a table's language, in which each set of objects has one message."""
    if not path.exists():
        raise InputError(
            f"{path} is no file or run folder, and none of {', '.join(DESIGNS)} or topsim=X"
        )
    language = without_repeats(RunFolder(path).language() if path.is_dir() else read_table(path))
    counts, ids = language.meanings, row_ids(language.meanings)
    faults = {
        "is not a set of counts": ((counts < 0) | (counts % 1 != 0)).any(axis=1),
        "is the empty set, which the games leave out": (counts == 0).all(axis=1),
        "has several messages": np.bincount(ids)[ids] > 1,
    }
    for fault, rows in faults.items():
        if np.any(rows):
            raise InputError(f"{path}: the meaning {counts[rows][0].tolist()} {fault}")
    if not language.lengths.any():
        raise InputError(f"{path}: every message is empty")
    return replace(language, meanings=counts.astype(np.int64))
