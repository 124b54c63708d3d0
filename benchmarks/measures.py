"""Time the measures other than topsim, on random messages for 9,999 meanings."""

import time

import numpy as np

from egg_numerals import metrics
from egg_numerals.languages import PAD, Language
from egg_numerals.meanings import MeaningSpace
from egg_numerals.metrics.numerals import read_numerals

MEASURES = (
    metrics.cost_of,
    metrics.frontier,
    metrics.abbreviation_test,
    metrics.segmentation_scores,
    metrics.tre,
    read_numerals,
)


def main() -> None:
    rng = np.random.default_rng(100)
    for space in MeaningSpace(4, 9), MeaningSpace(1, 9999):
        lengths = rng.integers(3, 9, size=(space.size, 1))
        symbols = rng.integers(10, size=(space.size, 8))
        language = Language(space.counts, np.where(np.arange(8) < lengths, symbols, PAD))
        for measure in MEASURES:
            if space.n_kinds > 1 or measure is not metrics.tre:  # It needs two kinds.
                start = time.perf_counter()
                measure(language)
                seconds = time.perf_counter() - start
                print(f"{seconds:6.2f} s  {measure.__name__}, --n_kinds {space.n_kinds}")


if __name__ == "__main__":
    main()
