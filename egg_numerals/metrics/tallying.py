"""Tallying all pairs of rows: in a joint histogram where one fits, else pair by pair."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from egg_numerals.metrics.correlation import Tally
from egg_numerals.metrics.pairs import Distances, blocks

Comparison = tuple[Distances, Distances]  # of meanings, and of messages

_MAX_CELLS = 2**25


def fits_histogram(comparison: Comparison, n_rows: int) -> bool:
    """Say whether the distances take few enough values to count, rather than hold, the pairs."""
    meaning, message = comparison
    if meaning.levels is None or message.levels is None:
        return False
    return len(meaning.levels) * len(message.levels) <= min(_MAX_CELLS, 2 * n_rows**2)


def tally_pairs(comparisons: Mapping[str, Comparison], rows: range) -> Iterator[tuple[str, Tally]]:
    """Tally each comparison over the pairs of `rows`. A shared distance is measured once."""
    distances = {distance for comparison in comparisons.values() for distance in comparison}
    counters = {
        name: _Histogram(*pair) if fits_histogram(pair, len(rows)) else _Pairs(*pair)
        for name, pair in comparisons.items()
    }
    for block in blocks(rows):
        measured = {distance: block.pairs(distance.measure(block)) for distance in distances}
        for name, (meaning, message) in comparisons.items():
            counters[name].add(measured[meaning], measured[message])
    for name in comparisons:
        yield name, counters.pop(name).tally()


class _Histogram:
    def __init__(self, meaning: Distances, message: Distances) -> None:
        assert meaning.levels is not None and message.levels is not None
        self.meaning_levels, self.message_levels = meaning.levels, message.levels
        self.counts = np.zeros(len(meaning.levels) * len(message.levels), dtype=np.uint32)

    def add(self, meaning: NDArray, message: NDArray) -> None:
        cells = meaning.astype(np.min_scalar_type(len(self.counts)))
        cells *= len(self.message_levels)
        cells += message
        np.add.at(self.counts, cells, np.uint32(1))

    def tally(self) -> Tally:
        cells = np.flatnonzero(self.counts > 0)
        meaning, message = np.divmod(cells, len(self.message_levels))
        return Tally(self.meaning_levels[meaning], self.message_levels[message], self.counts[cells])


class _Pairs:
    def __init__(self, meaning: Distances, message: Distances) -> None:
        self.meaning, self.message = meaning, message
        self.meanings: list[NDArray] = []
        self.messages: list[NDArray] = []

    def add(self, meaning: NDArray, message: NDArray) -> None:
        self.meanings.append(meaning)
        self.messages.append(message)

    def tally(self) -> Tally:
        meaning = self.meaning.decode(np.concatenate(self.meanings))
        message = self.message.decode(np.concatenate(self.messages))
        return Tally(meaning, message, np.broadcast_to(1, len(meaning)))
